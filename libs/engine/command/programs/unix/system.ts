/** Programs that change system-wide settings, or keep keys and passwords. */
import type { Program } from '../../program.js';
import type { RuleId } from '../../rules.js';
import { unixProgram } from '../common.js';

/** A program that is dangerous when one of its arguments matches. */
function when(names: string, pattern: RegExp, rule: RuleId, reason: string): Program {
  return {
    names,
    inspect({ args }, report) {
      const cause = args.find(({ text }) => pattern.test(text));
      if (cause && !args.some(({ text }) => text === '--help' || text === '--dry-run'))
        report.danger(rule, reason, [cause]);
    },
  };
}

const sshKeygen = unixProgram('ssh-keygen', 'f= t= b= C= N= P= R= F= E= m= a= s= I= n= V= O= Y=', (options, report) => {
  const file = options.value('f');
  if (file && !options.has('l', 'y', 'e', 'B', 'F', 'R', 'L', 'Y')) report.writes(file);
});

export const systemPrograms: readonly Program[] = [
  when('sysctl', /^[\w./-]+=/, 'system-config.setting', 'Changes a kernel setting for the whole machine.'),
  when(
    'dbus-send busctl gdbus qdbus',
    /(?:^|\.)(?:PowerOff|Reboot|Halt|KExec)$/,
    'hardline.shutdown',
    'Stops or restarts the machine, and everything running on it.',
  ),
  when('insmod rmmod', /^[^-]/, 'system-config.setting', 'Loads or unloads a kernel module.'),
  when(
    'update-alternatives',
    /^--(?:install|set|remove|remove-all)$/,
    'system-config.setting',
    'Changes which program a system-wide name runs.',
  ),
  when(
    'hostnamectl timedatectl localectl',
    /^set-/,
    'system-config.setting',
    'Changes a setting of the whole machine.',
  ),
  when(
    'csrutil spctl',
    /^(?:--master-|--global-)?disable$/,
    'system-config.setting',
    'Turns off a protection of the operating system.',
  ),
  when(
    'security',
    /^(?:dump-keychain|export|find-(?:generic|internet)-password)$/,
    'credentials.secret-store',
    'Reads passwords or keys from the keychain.',
  ),
  when('secret-tool', /^(?:lookup|search)$/, 'credentials.secret-store', 'Reads passwords from the keyring.'),
  sshKeygen,
  { names: 'ssh-add ssh-agent ssh-copy-id ssh-keyscan mktemp' },
];
