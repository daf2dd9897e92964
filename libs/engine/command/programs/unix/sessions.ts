/** Programs that run a command on another machine, in a terminal session, or later. */
import { joinWords, withText, type Word } from '../../invocation.js';
import { optionReader, type Options } from '../../options.js';
import { unescape } from '../../printf.js';
import type { Program, Report } from '../../program.js';
import { resemblesPython } from '../../guess-language.js';
import { asksForHelp, unixProgram } from '../common.js';

const remote = { remote: true };

/** `-o ProxyCommand=…` and the like, which `ssh`, `scp` and `sftp` share. */
export function inspectSshSettings(options: Options, report: Report): void {
  for (const jumps of options.values('J'))
    for (const jump of jumps.text.split(',')) report.connects(withText(jumps, jump));
  for (const setting of options.values('o')) {
    const [, host] = /^(?:HostName|ProxyJump)[= ]\s*(?!none$)(.*)/is.exec(setting.text) ?? [];
    if (host) report.connects(withText(setting, host));
    const [prefix, name] = /^(Proxy|Local|KnownHosts|Remote)Command[= ]\s*/i.exec(setting.text) ?? [];
    const command = withText(setting, setting.text.slice(prefix?.length));
    if (!name || command.text === 'none') continue;
    if (name.toLowerCase() === 'remote') report.evaluates('bash', command, remote);
    else report.runsHelper(command, [setting]);
  }
}

const sshOptions = optionReader('B= b= c= D= E= e= F= I= i= J= L= l= M m= O= o= P= p= Q= R= S= W= w=', {
  stopAtOperand: true,
});

/** The host on which `ssh` logs in: the destination, unless `-o HostName=…` names another. */
function loginHost(destination: Word, settings: readonly Word[]): Word {
  const word = settings.find(({ text }) => /^HostName[= ]/i.test(text)) ?? destination;
  return withText(word, word.text.replace(/^HostName[= ]\s*|^(?:ssh:\/\/)?(?:.*@)?|\.?(?::\d+)?$/gi, ''));
}

const ssh: Program = {
  names: 'ssh autossh mosh rsh dbclient',
  inspect({ program, args }, report) {
    const own = program === 'autossh' && args[0]?.text === '-M' ? args.slice(2) : args;
    const before = sshOptions(own);
    const after = sshOptions(before.operands.slice(1));
    inspectSshSettings(before, report);
    inspectSshSettings(after, report);
    report.transmits();
    const [destination] = before.operands;
    if (destination) {
      report.connects(destination);
      report.runsOn(loginHost(destination, [...before.values('o'), ...after.values('o')]));
    }
    if (after.operands.length > 0) report.evaluates('bash', joinWords(after.operands), remote);
    else if (![before, after].some((options) => options.has('N', 'n', 'W', 'G', 'V')))
      report.evaluatesInput('bash', remote);
  },
};

const clusterOptions = optionReader('h|hosts= H|host= l|user= w= g= x= p= t= o= e= O=', { stopAtOperand: true });

const clusterShell: Program = {
  names: 'pssh parallel-ssh pdsh clush',
  inspect({ args }, report) {
    const { operands } = clusterOptions(args);
    if (operands.length === 0) return;
    report.connects();
    report.evaluates('bash', joinWords(operands), remote);
  },
};

const tmuxOptions = optionReader('L= S= f= c= T=', { stopAtOperand: true });
const tmuxCommandOptions = optionReader('s= n= t= c= e= x= y= F= l= p= N=', { stopAtOperand: true });
const keysOptions = optionReader('t= N=', { stopAtOperand: true });
const STARTS_COMMAND = /^(?:new|split|respawn|run|pipe|popup|display-popup|if)/;
const KEYS: Record<string, string> = { Enter: '\n', 'C-m': '\n', 'C-j': '\n', KPEnter: '\n', Space: ' ' };

/** Keys may be meant for any program, so they count only where they read as a command. */
function types(keys: Word, report: Report): void {
  const runOptions = { detached: true, tentative: true };
  report.evaluates('bash', keys, runOptions);
  if (keys.known && resemblesPython(keys.text)) report.evaluates('python', keys, runOptions);
}

function tmuxCommand([verb, ...args]: readonly Word[], report: Report): void {
  if (verb?.text.startsWith('send')) {
    const keys = keysOptions(args).operands.map(({ text, ...word }) => ({
      ...word,
      text: Object.hasOwn(KEYS, text) ? (KEYS[text] ?? '') : /^[CM]-.$/.test(text) ? '' : text,
    }));
    if (keys.length > 0) types(joinWords(keys, ''), report);
  } else if (verb && STARTS_COMMAND.test(verb.text)) {
    const options = tmuxCommandOptions(args);
    const [only, ...more] = options.operands;
    const runOptions = { cwd: options.value('c'), detached: true };
    if (more.length > 0) report.runs(options.operands, runOptions);
    else if (only) report.evaluates('bash', only, runOptions);
  }
}

const tmux: Program = {
  names: 'tmux byobu',
  inspect({ args }, report) {
    const options = tmuxOptions(args);
    for (const text of options.values('c')) report.evaluates('bash', text);
    const commands: Word[][] = [[]];
    for (const word of options.operands) {
      if (word.text === ';') commands.push([]);
      else commands.at(-1)?.push(word);
    }
    for (const command of commands) tmuxCommand(command, report);
  },
  readOnly: ({ args }) =>
    /^(?:ls|list-\w+|has-session)$/.test(args[0]?.text ?? '') && !args.some(({ text }) => /;|#\(/.test(text)),
};

const screenOptions = optionReader('S= c= e= h= p= s= t= T=', { stopAtOperand: true });

const screen: Program = {
  names: 'screen',
  inspect({ args }, report) {
    if (/^-(?:ls|list|wipe)$/.test(args[0]?.text ?? '')) return;
    const options = screenOptions(
      args.filter(({ text }, at) => text !== '-Logfile' && args[at - 1]?.text !== '-Logfile'),
    );
    const [verb, ...rest] = options.operands;
    if (!options.has('X')) return options.has('r', 'x') ? undefined : report.runs(options.operands);
    if (verb?.text === 'exec' || verb?.text === 'screen') report.runs(rest);
    else if (verb?.text === 'stuff' && rest[0])
      types(withText(rest[0], unescape(rest[0].text).replace(/\^[MJ]|\r/g, '\n')), report);
  },
};

const at = unixProgram('at batch', 'f= q= t=', (options, report) => {
  const file = options.value('f');
  if (file) report.evaluatesFile('bash', file);
  else if (!options.has('l', 'c', 'd', 'r')) report.evaluatesInput('bash');
});

const crontabOptions = optionReader('u= l r e i T V');
const onlyLists = (options: Options) => asksForHelp(options) || (options.has('l', 'T', 'V') && !options.has('r', 'e'));

const crontab: Program = {
  names: 'crontab',
  inspect({ args }, report) {
    const options = crontabOptions(args);
    if (onlyLists(options)) return;
    if (options.has('r'))
      return report.danger('system-config.crontab', 'Removes the crontab with all of its jobs.', args);
    report.danger('system-config.crontab', 'Replaces the crontab, whose jobs then run unattended.', args);
  },
  readOnly: ({ args }) => onlyLists(crontabOptions(args)),
};

export const sessionPrograms: readonly Program[] = [ssh, clusterShell, tmux, screen, at, crontab];
