/** Windows' administrative commands: disks, backups, the firewall, accounts, scheduled tasks and protections. */
import type { Rule } from '../../../rule.js';
import { joinWords, type Invocation } from '../../invocation.js';
import { isFalse } from '../../powershell/parameters.js';
import type { Report, Tool } from '../../program.js';
import { infrastructureRules, serviceRules } from '../clouds/rules.js';
import { diskRules } from '../machine/disks.js';
import { firewallRules } from '../machine/firewalls.js';
import { rules } from '../unix/rules.js';
import { cmdlet, feeders } from './cmdlet.js';
import { windowsRules } from './rules.js';
import { windowsProgram } from './switches.js';

/** Cmdlets that are dangerous with any arguments. */
const cmdlets: readonly (readonly [names: string, rule: Rule, reason: string])[] = [
  ['format-volume', diskRules.format, 'Formats a drive, destroying everything on it.'],
  ['clear-disk reset-physicaldisk', diskRules.format, 'Erases a whole disk, with every partition on it.'],
  [
    'initialize-disk new-partition remove-partition resize-partition',
    diskRules.partition,
    "Changes a disk's partitions, which can destroy the data on them.",
  ],
  ['remove-virtualdisk remove-storagepool', diskRules.volume, 'Removes a storage volume and the data on it.'],
  [
    'disable-bitlocker remove-bitlockerkeyprotector',
    diskRules.encryption,
    "Turns off a drive's encryption, or removes a key to it.",
  ],
  ['disable-computerrestore', windowsRules.recovery, 'Turns off System Restore and deletes its restore points.'],
  ['disable-netfirewallrule remove-netfirewallrule', firewallRules.flush, 'Takes firewall rules out of force.'],
  ['new-localuser new-aduser enable-localuser', rules.accounts, 'Adds or enables a user account.'],
  [
    'remove-localuser remove-aduser disable-localuser disable-adaccount remove-localgroup',
    rules.accounts,
    'Removes or disables an account.',
  ],
  ['set-localuser set-adaccountpassword rename-localuser', rules.accounts, "Changes a user's account or password."],
  [
    'add-localgroupmember remove-localgroupmember add-adgroupmember remove-adgroupmember',
    rules.accounts,
    "Changes a group's members, and so their rights.",
  ],
  [
    'register-scheduledtask set-scheduledtask',
    windowsRules.scheduledTask,
    'Schedules a program to run later, with nobody watching.',
  ],
  [
    'unregister-scheduledtask disable-scheduledtask',
    windowsRules.scheduledTask,
    'Removes or disables a scheduled task.',
  ],
  ['clear-eventlog remove-eventlog', windowsRules.protection, 'Erases an event log.'],
  ['remove-vm', infrastructureRules.destroy, 'Deletes a virtual machine.'],
];

/** Programs that are dangerous when their arguments, in lower case, match. */
const phrases: readonly (readonly [programs: string, phrase: RegExp, rule: Rule, reason: string])[] = [
  [
    'format',
    /(?:^| )(?:[a-z]:\\?|%\S+|\$\S+|\\\\\?\\volume\S+)(?:[ /]|$)/,
    diskRules.format,
    'Formats a drive, destroying everything on it.',
  ],
  ['diskpart', /^/, diskRules.partition, 'Runs diskpart, which can repartition or erase disks.'],
  [
    'vssadmin',
    /^(?:delete shadow|resize shadowstorage)/,
    windowsRules.recovery,
    'Deletes shadow copies, from which files could be restored.',
  ],
  ['wbadmin', /^(?:delete|disable) /, windowsRules.recovery, "Deletes or stops Windows' backups."],
  [
    'cipher',
    /(?:^| )[/-]w/,
    windowsRules.recovery,
    "Overwrites a drive's free space, so that no deleted file can be recovered.",
  ],
  [
    'manage-bde',
    /(?:^| )-(?:off|delete|disable)\b/,
    diskRules.encryption,
    "Turns off a drive's encryption, or removes a key to it.",
  ],
  [
    'bcdedit',
    /(?:^| )[/-](?:set|delete|deletevalue|import|default)\b/,
    rules.systemSetting,
    'Changes how Windows boots.',
  ],
  [
    'netsh',
    /^(?:adv\w* set \w+ (?:state off|firewallpolicy allowinbound)|firewall set opmode (?:mode=)?disable)/,
    firewallRules.off,
    'Turns the Windows firewall off.',
  ],
  [
    'netsh',
    /^(?:adv\w*|firewall) (?:reset|import|firewall delete rule)/,
    firewallRules.flush,
    'Takes firewall rules out of force.',
  ],
  ['netsh', /^wlan (?:show|export) profiles? .*key=clear/, rules.secretStore, 'Prints stored Wi-Fi passwords.'],
  ['net net1', /^(?:stop|pause) \S/, serviceRules.stop, 'Stops a service; whatever depends on it stops working.'],
  [
    'net net1',
    /^users? (?:"[^"]*"|\S+) (?!\/domain$)\S/,
    rules.accounts,
    "Adds, removes or changes a user's account or password.",
  ],
  [
    'net net1',
    /^(?:local)?group .* \/(?:add|del(?:ete)?)\b/,
    rules.accounts,
    "Changes a group's members, and so their rights.",
  ],
  [
    'wmic',
    /\bshadowcopy\b.*\bdelete\b/,
    windowsRules.recovery,
    'Deletes shadow copies, from which files could be restored.',
  ],
  [
    'wmic',
    /\bprocess (?!where .?processid=\d+.? ).*\b(?:delete|terminate)\b/,
    rules.killByName,
    'Kills every process that a query finds.',
  ],
  [
    'wmic',
    /\bservice\b.*\b(?:stopservice|delete|disabled)\b/,
    serviceRules.stop,
    'Stops a service; whatever depends on it stops working.',
  ],
  ['wmic', /\bos\b.*\bcall (?:reboot|shutdown|win32shutdown)/, rules.shutdown, 'Shuts down or restarts the machine.'],
  ['wmic', /\buseraccount\b.*\b(?:delete|set|rename)\b/, rules.accounts, "Removes or changes a user's account."],
  [
    'schtasks',
    /(?:^| )[/-](?:create|change)\b/,
    windowsRules.scheduledTask,
    'Schedules a program to run later, or changes when it does.',
  ],
  ['schtasks', /(?:^| )[/-]delete\b/, windowsRules.scheduledTask, 'Removes a scheduled task.'],
  ['wevtutil', /^(?:cl|clear-log) /, windowsRules.protection, 'Erases an event log.'],
];

const queries = /^(?:list|get|show|qe|el|view|\w+ (?:show|get|list))\b(?!.*\b(?:call|delete|set)\b)/;

function byPhrase(program: string): Tool {
  const own = phrases.filter(([programs]) => programs.split(' ').includes(program));
  const inspect = (_switches: unknown, report: Report, { args }: Invocation) => {
    const spelled = args.slice(0, 32).map(({ text }) => (program === 'net' && text.includes(' ') ? `"${text}"` : text));
    const phrase = spelled.join(' ').slice(0, 1024).toLowerCase().replaceAll('//', '/');
    for (const [, pattern, rule, reason] of own) if (pattern.test(phrase)) report.danger(rule, reason);
    const started = program === 'wmic' && phrase.includes('process call create') ? args.at(-1) : undefined;
    const scheduled =
      program === 'schtasks' ? args[args.findIndex(({ text }) => /^\/tr$/i.test(text)) + 1 || -1] : undefined;
    const command = started ?? scheduled;
    if (command) report.evaluates('cmd', command);
  };
  return windowsProgram(program, inspect, program === 'diskpart' || program === 'format' ? {} : { queries });
}

export const administrationTools: readonly Tool[] = [
  ...cmdlets.map(([names, rule, reason]) =>
    cmdlet(names, 'name@', (_parameters, report) => report.danger(rule, reason)),
  ),
  ...[...new Set(phrases.flatMap(([programs]) => programs.split(' ')))].map(byPhrase),
  cmdlet('set-netfirewallprofile', 'name|profile@ enabled= defaultinboundaction=', (parameters, report) => {
    const opens = /^allow$/i.test(parameters.value('defaultinboundaction')?.text ?? '');
    if (opens || isFalse(parameters.value('enabled')))
      report.danger(firewallRules.off, 'Turns the Windows firewall off.');
  }),
  cmdlet('set-mppreference add-mppreference', 'name@', (_parameters, report, { args }) => {
    if (!/-disable\w+[ :](?:\$?true|1)|-exclusion/i.test(joinWords(args).text)) return;
    report.danger(windowsRules.protection, 'Turns off part of Microsoft Defender, or hides files from it.');
  }),
  cmdlet('set-executionpolicy', 'executionpolicy@ scope@', (parameters, report) => {
    const policy = parameters.value('executionpolicy');
    if (
      !policy ||
      !/^(?:bypass|unrestricted)$/i.test(policy.text) ||
      /^process$/i.test(parameters.value('scope')?.text ?? '')
    )
      return;
    report.danger(windowsRules.protection, 'Lets any PowerShell script run from now on, signed or not.', [policy]);
  }),
  cmdlet(
    'remove-wmiobject remove-ciminstance invoke-cimmethod invoke-wmimethod',
    'name@',
    (_parameters, report, invocation) => {
      const text = [...feeders(invocation), invocation].map((each) => each.text).join(' ');
      if (/shadowcopy/i.test(text) && !/\bcreate\b/i.test(text))
        report.danger(windowsRules.recovery, 'Deletes shadow copies, from which files could be restored.');
      else if (/\b(?:win32shutdown|reboot)\b/i.test(text))
        report.danger(rules.shutdown, 'Shuts down or restarts the machine.');
      else if (/win32_process/i.test(text) && /terminate|remove-/i.test(text))
        report.danger(rules.killByName, 'Kills every process that a query finds.');
    },
  ),
  {
    // The modules of Azure and AWS, whose cmdlets name a resource after a fixed prefix.
    ...cmdlet('', 'name@', (_parameters, report, { name }) => {
      report.danger(infrastructureRules.cloudDelete, `Deletes a cloud resource (${name.text}); this cannot be undone.`);
    }),
    programs: [/^remove-(?:az(?!context|account)|ec2|s3|rds|iam|eks|ecs|ddb|cfn|lm)[a-z]/],
  },
];
