/** Firewalls, and the kernel's own security modules. */
import { joinWords } from '../../invocation.js';
import type { Program, Report } from '../../program.js';
import { type Call } from '../call.js';
import { danger, dangerWith, defineProgram, type Inspect } from '../define.js';

const OFF = 'Turns the firewall off, exposing every port of the machine.';
const OPEN = 'Makes the firewall accept whatever no rule refuses.';
const FLUSH = "Removes the firewall's rules, which can expose the machine or cut it off.";

const turnsOff = danger('network.firewall-off', OFF);
const flushes = danger('network.firewall-flush', FLUSH);
const both =
  (...inspectors: Inspect[]): Inspect =>
  (call, report) =>
    inspectors.forEach((inspect) => inspect(call, report));

/** Opens the firewall when one of these options has such a value. */
const opensWith =
  (value: RegExp, ...names: string[]): Inspect =>
  (call, report) => {
    const option = call.every(...names).find((given) => value.test(given.value?.text ?? ''));
    if (option) call.danger(report, 'network.firewall-off', OPEN, option);
  };

function policy(call: Call, report: Report): void {
  const option = call.find('policy');
  const accept = call.operands.find(({ text }) => text === 'ACCEPT');
  if (option && accept && option.value?.text !== 'OUTPUT')
    call.danger(report, 'network.firewall-off', OPEN, option, accept);
}

export const firewallPrograms: readonly Program[] = [
  defineProgram({
    pattern: /^(?:ip6?|eb|arp)tables(?:-legacy|-nft)?$/,
    options: `t|table= F|flush X|delete-chain P|policy= L|list S|list-rules Z|zero A|append= I|insert= D|delete=
    C|check= N|new-chain= j|jump= m|match= p|protocol= s|source= d|destination= i|in-interface= o|out-interface=
    comment= log-prefix= f|fragment`,
    style: { abbreviations: true },
    default: {
      inspect: both(dangerWith('flush delete-chain', 'network.firewall-flush', FLUSH), policy),
      readOnly: (call) => !!call.find('list', 'list-rules', 'check') && !call.find('zero', 'modprobe'),
    },
  }),
  defineProgram({
    pattern: /^ip6?tables(?:-legacy|-nft)?-restore$/,
    options: 'n|noflush t|test|dry-run',
    default: (call, report) => call.flag('noflush') ?? flushes(call, report),
  }),
  defineProgram({
    names: 'nft',
    options: 'f|file= c|check|dry-run I|includepath= D|define=',
    default: {
      inspect(call, report) {
        const { input } = call.invocation;
        const script = `${joinWords(call.operands).text}\n${input?.kind === 'text' ? input.text.text : ''}`;
        const removes = /(?:^|;)[ \t]*(?:flush\s+(?:ruleset|table|chain)|(?:delete|destroy)\s+(?:table|chain))\b/m.test(
          script,
        );
        if (removes) call.danger(report, 'network.firewall-flush', FLUSH, ...call.operands.slice(0, 2));
      },
      readOnly: (call) => !call.find('file') && /^list [^;\n]*$/.test(joinWords(call.operands).text),
    },
  }),
  defineProgram({
    names: 'ufw',
    readOnly: 'status, show, app list, app info',
    commands: {
      disable: turnsOff,
      reset: flushes,
      'default allow': (call, report) =>
        call.operands[0]?.text === 'outgoing' || call.danger(report, 'network.firewall-off', OPEN),
    },
  }),
  defineProgram({
    names: 'firewall-cmd firewall-offline-cmd',
    options: 'set-default-zone= set-target= zone=',
    default: {
      inspect: both(
        opensWith(/^(?:trusted|ACCEPT)$/, 'set-default-zone', 'set-target'),
        dangerWith('reset-to-defaults panic-on', 'network.firewall-flush', FLUSH),
        dangerWith('disabled', 'network.firewall-off', OFF),
      ),
      readOnly: ({ options }) =>
        options.all.every(({ name }) => /^(?:state|zone|permanent|(?:list|get|query|info)-.*)$/.test(name)),
    },
  }),
  defineProgram({
    names: 'pfctl',
    options: 'F|flush= f= s= a= t= T= n|dry-run',
    default: both(dangerWith('d', 'network.firewall-off', OFF), dangerWith('flush', 'network.firewall-flush', FLUSH)),
  }),
  defineProgram({
    names: 'ipfw ipset shorewall shorewall6 netfilter-persistent csf socketfilterfw',
    options: 'setglobalstate= x|disable',
    commands: {
      'flush, destroy': flushes,
      'disable, clear, stop': turnsOff,
    },
    default: both(opensWith(/^off$/i, 'setglobalstate'), dangerWith('disable f', 'network.firewall-off', OFF)),
  }),
  defineProgram({
    names: 'setenforce aa-disable aa-teardown aa-complain',
    default(call, report) {
      const off = call.operands.find(({ text }) => /^(?:0|permissive)$/i.test(text));
      if (!off && !call.invocation.program.startsWith('aa-')) return;
      call.danger(report, 'system-config.security-module', "Turns off the system's mandatory security checks.", off);
    },
  }),
];
