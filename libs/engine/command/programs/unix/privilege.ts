/** Becoming another user, and changing accounts. */
import { joinWords, literal } from '../../invocation.js';
import { optionReader, type Options } from '../../options.js';
import type { Program } from '../../program.js';
import { asksForHelp, listed, takeVariables, unixProgram } from '../common.js';

const sudoOptions = optionReader(
  `u|user= g|group= C|close-from= D|chdir= host= p|prompt= R|chroot= r|role= t|type= T|command-timeout= U|other-user= a=
   E|preserve-env? e|edit i|login s|shell l|list V|version h|help k|reset-timestamp K|remove-timestamp v|validate`,
  { stopAtOperand: true, abbreviations: true },
);

const onlyQueries = (options: Options) =>
  options.has('list', 'version', 'remove-timestamp') ||
  (options.operands.length === 0 &&
    options.has('help', 'reset-timestamp') &&
    !options.has('shell', 'login', 'validate'));

const sudo: Program = {
  names: 'sudo sudoedit sudo-rs doas pkexec run0 gsudo gksudo kdesudo dzdo pfexec',
  inspect({ program, name, args }, report) {
    const options = sudoOptions(args);
    if (onlyQueries(options)) return;
    const { env, command } = takeVariables(options.operands);
    const user = options.value('user')?.text ?? 'root';
    const reason = `Runs ${command[0]?.text ?? 'a shell'} as ${user}, with all of that user's rights.`;
    report.danger('privilege.sudo', reason, [name]);
    const runOptions = { env, cwd: options.value('chdir') };
    if (program === 'sudoedit' || options.has('edit')) for (const file of command) report.writes(file);
    else if (command.length === 1 && options.has('shell', 'login'))
      report.evaluates('bash', joinWords(command), runOptions);
    else if (command.length > 0) report.runs(command, runOptions);
    else if (options.has('shell', 'login')) report.evaluatesInput('bash', runOptions);
  },
  readOnly: ({ args }) => onlyQueries(sudoOptions(args)),
};

const su = unixProgram(
  'su runuser',
  'c|session-command|command= s|shell= g|group= G|supp-group= u|user= w= h|help V|version',
  (options, report, { name, args }) => {
    if (asksForHelp(options) && options.operands.length === 0 && !options.has('command')) return;
    const operands = options.operands.filter(({ text }) => text !== '-');
    const user = options.value('user') ?? operands[0];
    report.danger('privilege.sudo', `Runs a shell as ${user?.text ?? 'root'}, with all of that user's rights.`, [name]);
    const command = options.value('command');
    if (options.has('user') && operands[0]) report.runs(args.slice(args.indexOf(operands[0])));
    else if (command) report.evaluates('bash', command);
    else report.runs([literal('sh'), ...operands.slice(1)]);
  },
);

const switchesUser: Program = {
  names: 'gosu su-exec setuidgid',
  inspect({ name, args: [user, ...command] }, report) {
    if (!user || command.length === 0) return;
    report.danger('privilege.sudo', `Runs ${command[0]?.text} as ${user.text}, with all of that user's rights.`, [
      name,
    ]);
    report.runs(command);
  },
};

const enterOptions = optionReader(
  't|target= S|setuid= G|setgid= reuid= regid= ruid= euid= groups= inh-caps= ambient-caps= bounding-set= d|dump h|help',
  { stopAtOperand: true },
);

const changesRights: Program = {
  names: 'nsenter setpriv',
  inspect({ name, args }, report) {
    const options = enterOptions(args);
    if (options.operands.length === 0 && (asksForHelp(options) || options.has('dump'))) return;
    const what = options.operands[0]?.text ?? 'a shell';
    report.danger('privilege.sudo', `Runs ${what} with the rights or namespaces of another process or user.`, [name]);
    report.runs(options.operands.length > 0 ? options.operands : [literal('sh')]);
  },
};

const ACCOUNT_QUERIES = new Map([
  ['passwd', ['S', 'status']],
  ['chage', ['l', 'list']],
  ['chsh', ['l', 'list-shells']],
  ['visudo', ['c', 'check']],
]);

const accounts = unixProgram(
  `useradd adduser userdel deluser usermod groupadd addgroup groupdel delgroup groupmod gpasswd passwd
    chpasswd chgpasswd newusers chage chsh vipw vigr visudo smbpasswd sysadminctl dseditgroup`,
  'h|help',
  (options, report, { program, args }) => {
    const showsDefaults = program === 'useradd' && args.length === 1 && options.has('D');
    if (asksForHelp(options) || showsDefaults || options.has(...(ACCOUNT_QUERIES.get(program) ?? []))) return;
    const whose = options.operands.length > 0 ? ` (${listed(options.operands.slice(-1))})` : '';
    report.danger('privilege.accounts', `Changes who can sign in to this machine, or with what rights${whose}.`);
  },
);

const directoryService: Program = {
  names: 'dscl',
  inspect({ args }, report) {
    const verb = args.find(({ text }) => /^-?(?:create|delete|passwd|append|merge|change)$/.test(text));
    if (verb)
      report.danger('privilege.accounts', 'Changes who can sign in to this machine, or with what rights.', [verb]);
  },
};

export const privilegePrograms: readonly Program[] = [
  sudo,
  su,
  switchesUser,
  changesRights,
  accounts,
  directoryService,
];
