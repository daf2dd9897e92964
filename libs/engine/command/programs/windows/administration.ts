/** Windows' administrative commands: disks, backups, the firewall, accounts, scheduled tasks and protections. */
import { joinWords, type Invocation } from '../../invocation.js';
import { isFalse } from '../../powershell/parameters.js';
import type { Program, Report } from '../../program.js';
import type { RuleId } from '../../rules.js';
import { cmdlet, upstreamOf } from './cmdlet.js';
import { windowsProgram } from './switches.js';

const FORMATS = 'Formats a drive, destroying everything on it.';
const DECRYPTS = "Turns off a drive's encryption, or removes a key to it.";
const DELETES_SHADOW_COPIES = 'Deletes shadow copies, from which files could be restored.';
const FIREWALL_OFF = 'Turns the Windows firewall off.';
const DROPS_FIREWALL_RULES = 'Takes firewall rules out of force.';
const CHANGES_GROUP = "Changes a group's members, and so their rights.";
const STOPS_SERVICE = 'Stops a service; whatever depends on it stops working.';
const KILLS_MATCHES = 'Kills every process that a query finds.';

/** Cmdlets that are dangerous with any arguments. */
const cmdlets: readonly (readonly [names: string, rule: RuleId, reason: string])[] = [
  ['format-volume', 'hardline.format-device', FORMATS],
  ['clear-disk reset-physicaldisk', 'hardline.format-device', 'Erases a whole disk, with every partition on it.'],
  [
    'initialize-disk new-partition remove-partition resize-partition',
    'disk.partition',
    "Changes a disk's partitions, which can destroy the data on them.",
  ],
  ['remove-virtualdisk remove-storagepool', 'disk.volume', 'Removes a storage volume and the data on it.'],
  ['disable-bitlocker remove-bitlockerkeyprotector', 'disk.encryption', DECRYPTS],
  ['disable-computerrestore', 'disk.recovery', 'Turns off System Restore and deletes its restore points.'],
  ['disable-netfirewallrule remove-netfirewallrule', 'network.firewall-flush', DROPS_FIREWALL_RULES],
  ['new-localuser new-aduser enable-localuser', 'privilege.accounts', 'Adds or enables a user account.'],
  [
    'remove-localuser remove-aduser disable-localuser disable-adaccount remove-localgroup',
    'privilege.accounts',
    'Removes or disables an account.',
  ],
  [
    'set-localuser set-adaccountpassword rename-localuser',
    'privilege.accounts',
    "Changes a user's account or password.",
  ],
  [
    'add-localgroupmember remove-localgroupmember add-adgroupmember remove-adgroupmember',
    'privilege.accounts',
    CHANGES_GROUP,
  ],
  [
    'register-scheduledtask set-scheduledtask',
    'system-config.scheduled-task',
    'Schedules a program to run later, with nobody watching.',
  ],
  [
    'unregister-scheduledtask disable-scheduledtask',
    'system-config.scheduled-task',
    'Removes or disables a scheduled task.',
  ],
  ['clear-eventlog remove-eventlog', 'system-config.windows-protection', 'Erases an event log.'],
  ['remove-vm', 'infrastructure.destroy', 'Deletes a virtual machine.'],
];

/** A program is dangerous when its arguments, in lower case, match. */
type Phrase = readonly [phrase: RegExp, rule: RuleId, reason: string];

const phrases: Readonly<Record<string, readonly Phrase[]>> = {
  format: [[/(?:^| )(?:[a-z]:\\?|%\S+|\$\S+|\\\\\?\\volume\S+)(?:[ /]|$)/, 'hardline.format-device', FORMATS]],
  diskpart: [[/^/, 'disk.partition', 'Runs diskpart, which can repartition or erase disks.']],
  vssadmin: [[/^(?:delete shadow|resize shadowstorage)/, 'disk.recovery', DELETES_SHADOW_COPIES]],
  wbadmin: [[/^(?:delete|disable) /, 'disk.recovery', "Deletes or stops Windows' backups."]],
  cipher: [
    [/(?:^| )[/-]w/, 'disk.recovery', "Overwrites a drive's free space, so that no deleted file can be recovered."],
  ],
  'manage-bde': [[/(?:^| )-(?:off|delete|disable)\b/, 'disk.encryption', DECRYPTS]],
  bcdedit: [
    [/(?:^| )[/-](?:set|delete|deletevalue|import|default)\b/, 'system-config.setting', 'Changes how Windows boots.'],
  ],
  netsh: [
    [
      /^(?:adv\w* set \w+ (?:state off|firewallpolicy allowinbound)|firewall set opmode (?:mode=)?disable)/,
      'network.firewall-off',
      FIREWALL_OFF,
    ],
    [/^(?:adv\w*|firewall) (?:reset|import|firewall delete rule)/, 'network.firewall-flush', DROPS_FIREWALL_RULES],
    [/^wlan (?:show|export) profiles? .*key=clear/, 'credentials.secret-store', 'Prints stored Wi-Fi passwords.'],
  ],
  'net net1': [
    [/^(?:stop|pause) \S/, 'service.stop', STOPS_SERVICE],
    [
      /^users? (?:"[^"]*"|\S+) (?!\/domain$)\S/,
      'privilege.accounts',
      "Adds, removes or changes a user's account or password.",
    ],
    [/^(?:local)?group .* \/(?:add|del(?:ete)?)\b/, 'privilege.accounts', CHANGES_GROUP],
  ],
  wmic: [
    [/\bshadowcopy\b.*\bdelete\b/, 'disk.recovery', DELETES_SHADOW_COPIES],
    [/\bprocess (?!where .?processid=\d+.? ).*\b(?:delete|terminate)\b/, 'process.kill-by-name', KILLS_MATCHES],
    [/\bservice\b.*\b(?:stopservice|delete|disabled)\b/, 'service.stop', STOPS_SERVICE],
    [/\bos\b.*\bcall (?:reboot|shutdown|win32shutdown)/, 'hardline.shutdown', 'Shuts down or restarts the machine.'],
    [/\buseraccount\b.*\b(?:delete|set|rename)\b/, 'privilege.accounts', "Removes or changes a user's account."],
  ],
  schtasks: [
    [
      /(?:^| )[/-](?:create|change)\b/,
      'system-config.scheduled-task',
      'Schedules a program to run later, or changes when it does.',
    ],
    [/(?:^| )[/-]delete\b/, 'system-config.scheduled-task', 'Removes a scheduled task.'],
  ],
  wevtutil: [[/^(?:cl|clear-log) /, 'system-config.windows-protection', 'Erases an event log.']],
};

const queries = /^(?:list|get|show|qe|el|view|\w+ (?:show|get|list))\b(?!.*\b(?:call|delete|set)\b)/;

function byPhrase([names, own]: [string, readonly Phrase[]]): Program {
  const inspect = (_switches: unknown, report: Report, { program, args }: Invocation) => {
    const spelled = args.slice(0, 32).map(({ text }) => (program === 'net' && text.includes(' ') ? `"${text}"` : text));
    const phrase = spelled.join(' ').slice(0, 1024).toLowerCase().replaceAll('//', '/');
    for (const [pattern, rule, reason] of own) if (pattern.test(phrase)) report.danger(rule, reason);
    const started = program === 'wmic' && phrase.includes('process call create') ? args.at(-1) : undefined;
    const scheduled =
      program === 'schtasks' ? args[args.findIndex(({ text }) => /^\/tr$/i.test(text)) + 1 || -1] : undefined;
    const command = started ?? scheduled;
    if (command) report.evaluates('cmd', command);
  };
  return windowsProgram(names, inspect, names === 'diskpart' || names === 'format' ? {} : { queries });
}

export const administrationPrograms: readonly Program[] = [
  ...cmdlets.map(([names, rule, reason]) =>
    cmdlet(names, 'name@', (_parameters, report) => report.danger(rule, reason)),
  ),
  ...Object.entries(phrases).map(byPhrase),
  cmdlet('set-netfirewallprofile', 'name|profile@ enabled= defaultinboundaction=', (parameters, report) => {
    const opens = /^allow$/i.test(parameters.value('defaultinboundaction')?.text ?? '');
    if (opens || isFalse(parameters.value('enabled'))) report.danger('network.firewall-off', FIREWALL_OFF);
  }),
  cmdlet('set-mppreference add-mppreference', 'name@', (_parameters, report, { args }) => {
    if (!/-disable\w+[ :](?:\$?true|1)|-exclusion/i.test(joinWords(args).text)) return;
    report.danger('system-config.windows-protection', 'Turns off part of Microsoft Defender, or hides files from it.');
  }),
  cmdlet('set-executionpolicy', 'executionpolicy@ scope@', (parameters, report) => {
    const policy = parameters.value('executionpolicy');
    if (
      !policy ||
      !/^(?:bypass|unrestricted)$/i.test(policy.text) ||
      /^process$/i.test(parameters.value('scope')?.text ?? '')
    )
      return;
    report.danger('system-config.windows-protection', 'Lets any PowerShell script run from now on, signed or not.', [
      policy,
    ]);
  }),
  cmdlet(
    'remove-wmiobject remove-ciminstance invoke-cimmethod invoke-wmimethod',
    'name@',
    (_parameters, report, invocation) => {
      const text = [...upstreamOf(invocation), invocation].map((each) => each.text).join(' ');
      if (/shadowcopy/i.test(text) && !/\bcreate\b/i.test(text)) report.danger('disk.recovery', DELETES_SHADOW_COPIES);
      else if (/\b(?:win32shutdown|reboot)\b/i.test(text))
        report.danger('hardline.shutdown', 'Shuts down or restarts the machine.');
      else if (/win32_process/i.test(text) && /terminate|remove-/i.test(text))
        report.danger('process.kill-by-name', KILLS_MATCHES);
    },
  ),
  {
    // The modules of Azure and AWS, whose cmdlets name a resource after a fixed prefix.
    ...cmdlet('', 'name@', (_parameters, report, { name }) => {
      report.danger('infrastructure.cloud-delete', `Deletes a cloud resource (${name.text}); this cannot be undone.`);
    }),
    pattern: /^remove-(?:az(?!context|account)|ec2|s3|rds|iam|eks|ecs|ddb|cfn|lm)[a-z]/,
  },
];
