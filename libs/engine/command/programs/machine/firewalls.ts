/** Firewalls, and the kernel's own security modules. */
import { joinWords } from '../../invocation.js';
import { rule } from '../../rules.js';
import type { Report, Tool } from '../../program.js';
import { type Call } from '../call.js';
import { asks, asksWith, subcommandTool, type Inspect } from '../define.js';

export const firewallRules = {
  off: rule('network', 'firewall-off', 'Turning a firewall off, or making it accept everything.'),
  flush: rule('network', 'firewall-flush', "Flushing or replacing a firewall's rules."),
  securityModule: rule('system-config', 'security-module', 'Turning off SELinux or AppArmor.'),
} as const;

const OFF = 'Turns the firewall off, exposing every port of the machine.';
const OPEN = 'Makes the firewall accept whatever no rule refuses.';
const FLUSH = "Removes the firewall's rules, which can expose the machine or cut it off.";

const turnsOff = asks(firewallRules.off, OFF);
const flushes = asks(firewallRules.flush, FLUSH);
const both =
  (...inspectors: Inspect[]): Inspect =>
  (call, report) =>
    inspectors.forEach((inspect) => inspect(call, report));

/** Opens the firewall when one of these options has such a value. */
const opensWith =
  (value: RegExp, ...names: string[]): Inspect =>
  (call, report) => {
    const option = call.every(...names).find((given) => value.test(given.value?.text ?? ''));
    if (option) call.danger(report, firewallRules.off, OPEN, option);
  };

function policy(call: Call, report: Report): void {
  const option = call.find('policy');
  const accept = call.operands.find(({ text }) => text === 'ACCEPT');
  if (option && accept && option.value?.text !== 'OUTPUT') call.danger(report, firewallRules.off, OPEN, option, accept);
}

const iptables = subcommandTool({
  programs: [/^(?:ip6?|eb|arp)tables(?:-legacy|-nft)?$/],
  options: `t|table= F|flush X|delete-chain P|policy= L|list S|list-rules Z|zero A|append= I|insert= D|delete=
    C|check= N|new-chain= j|jump= m|match= p|protocol= s|source= d|destination= i|in-interface= o|out-interface=
    comment= log-prefix= f|fragment`,
  style: { abbreviations: true },
  commands: {
    '': {
      inspect: both(asksWith('flush delete-chain', firewallRules.flush, FLUSH), policy),
      readOnly: (call) => !!call.find('list', 'list-rules', 'check') && !call.find('zero', 'modprobe'),
    },
  },
});

const restore = subcommandTool({
  programs: [/^ip6?tables(?:-legacy|-nft)?-restore$/],
  options: 'n|noflush t|test|dry-run',
  commands: { '': (call, report) => call.flag('noflush') ?? flushes(call, report) },
});

const nft = subcommandTool({
  programs: ['nft'],
  options: 'f|file= c|check|dry-run I|includepath= D|define=',
  commands: {
    '': {
      inspect(call, report) {
        const { input } = call.invocation;
        const script = `${joinWords(call.operands).text}\n${input?.kind === 'text' ? input.text.text : ''}`;
        const removes = /(?:^|;)[ \t]*(?:flush\s+(?:ruleset|table|chain)|(?:delete|destroy)\s+(?:table|chain))\b/m.test(
          script,
        );
        if (removes) call.danger(report, firewallRules.flush, FLUSH, ...call.operands.slice(0, 2));
      },
      readOnly: (call) => !call.find('file') && /^list [^;\n]*$/.test(joinWords(call.operands).text),
    },
  },
});

const ufw = subcommandTool({
  programs: ['ufw'],
  readOnly: 'status, show, app list, app info',
  commands: {
    disable: turnsOff,
    reset: flushes,
    'default allow': (call, report) =>
      call.operands[0]?.text === 'outgoing' || call.danger(report, firewallRules.off, OPEN),
  },
});

const firewalld = subcommandTool({
  programs: ['firewall-cmd', 'firewall-offline-cmd'],
  options: 'set-default-zone= set-target= zone=',
  commands: {
    '': {
      inspect: both(
        opensWith(/^(?:trusted|ACCEPT)$/, 'set-default-zone', 'set-target'),
        asksWith('reset-to-defaults panic-on', firewallRules.flush, FLUSH),
        asksWith('disabled', firewallRules.off, OFF),
      ),
      readOnly: ({ options }) =>
        options.all.every(({ name }) => /^(?:state|zone|permanent|(?:list|get|query|info)-.*)$/.test(name)),
    },
  },
});

const pf = subcommandTool({
  programs: ['pfctl'],
  options: 'F|flush= f= s= a= t= T= n|dry-run',
  commands: { '': both(asksWith('d', firewallRules.off, OFF), asksWith('flush', firewallRules.flush, FLUSH)) },
});

const others = subcommandTool({
  programs: ['ipfw', 'ipset', 'shorewall', 'shorewall6', 'netfilter-persistent', 'csf', 'socketfilterfw'],
  options: 'setglobalstate= x|disable',
  commands: {
    'flush, destroy': flushes,
    'disable, clear, stop': turnsOff,
    '': both(opensWith(/^off$/i, 'setglobalstate'), asksWith('disable f', firewallRules.off, OFF)),
  },
});

const securityModules = subcommandTool({
  programs: ['setenforce', 'aa-disable', 'aa-teardown', 'aa-complain'],
  commands: {
    ''(call, report) {
      const off = call.operands.find(({ text }) => /^(?:0|permissive)$/i.test(text));
      if (!off && !call.invocation.program.startsWith('aa-')) return;
      call.danger(report, firewallRules.securityModule, "Turns off the system's mandatory security checks.", off);
    },
  },
});

export const firewallTools: readonly Tool[] = [iptables, restore, nft, ufw, firewalld, pf, others, securityModules];
