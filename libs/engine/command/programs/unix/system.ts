/** Programs that change system-wide settings, or keep keys and passwords. */
import type { Invocation } from '../../invocation.js';
import { optionReader } from '../../options.js';
import type { Rule } from '../../../rule.js';
import type { Report, Tool } from '../../program.js';
import { names } from '../common.js';
import { rules } from './rules.js';

/** A program that is dangerous when one of its arguments matches. */
function when(programs: string, pattern: RegExp, rule: Rule, reason: string): Tool {
  return {
    programs: names(programs),
    inspect({ args }, report) {
      const cause = args.find(({ text }) => pattern.test(text));
      if (cause && !args.some(({ text }) => text === '--help' || text === '--dry-run'))
        report.danger(rule, reason, [cause]);
    },
  };
}

const keygenOptions = optionReader('f= t= b= C= N= P= R= F= E= m= a= s= I= n= V= O= Y=');

function sshKeygen({ args }: Invocation, report: Report): void {
  const options = keygenOptions(args);
  const file = options.value('f');
  if (file && !options.has('l', 'y', 'e', 'B', 'F', 'R', 'L', 'Y')) report.writes(file);
}

const { systemSetting, secretStore } = rules;

export const systemTools: readonly Tool[] = [
  when('sysctl', /^[\w./-]+=/, systemSetting, 'Changes a kernel setting for the whole machine.'),
  when(
    'dbus-send busctl gdbus qdbus',
    /(?:^|\.)(?:PowerOff|Reboot|Halt|KExec)$/,
    rules.shutdown,
    'Stops or restarts the machine, and everything running on it.',
  ),
  when('insmod rmmod', /^[^-]/, systemSetting, 'Loads or unloads a kernel module.'),
  when(
    'update-alternatives',
    /^--(?:install|set|remove|remove-all)$/,
    systemSetting,
    'Changes which program a system-wide name runs.',
  ),
  when('hostnamectl timedatectl localectl', /^set-/, systemSetting, 'Changes a setting of the whole machine.'),
  when(
    'csrutil spctl',
    /^(?:--master-|--global-)?disable$/,
    systemSetting,
    'Turns off a protection of the operating system.',
  ),
  when(
    'security',
    /^(?:dump-keychain|export|find-(?:generic|internet)-password)$/,
    secretStore,
    'Reads passwords or keys from the keychain.',
  ),
  when('secret-tool', /^(?:lookup|search)$/, secretStore, 'Reads passwords from the keyring.'),
  { programs: ['ssh-keygen'], inspect: sshKeygen },
  { programs: names('ssh-add ssh-agent ssh-copy-id ssh-keyscan mktemp'), inspect() {} },
];
