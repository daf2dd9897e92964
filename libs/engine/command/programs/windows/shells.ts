/** The programs and cmdlets that start something else on Windows: PowerShell, cmd, WSL and their launchers. */
import { shellQuote } from '../../../shell-quote.js';
import { split } from '../../cmd/words.js';
import { joinWords, literal, withText, type Invocation, type Word } from '../../invocation.js';
import { nameList } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { cmdlet } from './cmdlet.js';
import { windowsProgram } from './switches.js';

const valuedOptions = nameList(`executionpolicy windowstyle workingdirectory inputformat outputformat configurationname
  psconsolefile settingsfile custompipename version`);

const executable = /\.(?:exe|com|bat|cmd|msi|ps1|vbs)$/i;

const programPath = /^[^\s&|<>]*[\\/](?:(?! \/)[^&|<>])*$/;

const quotedIfSpaced = (word: Word): Word =>
  word.text.includes('"') ? word : withText(word, shellQuote(word.text, 'windows'));

/** Words as one command line again, quoted where a space would split them. */
const commandLine = (words: readonly Word[]): Word => joinWords(words.length === 1 ? words : words.map(quotedIfSpaced));

function decode(base64: string): string | undefined {
  try {
    const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    return new TextDecoder('utf-16le').decode(bytes);
  } catch {
    return undefined;
  }
}

function startPowerShell({ args, program }: Invocation, report: Report): void {
  let cwd: Word | undefined;
  for (let at = 0; at < args.length; at++) {
    const [word, next] = [args[at], args[at + 1]];
    const option = /^(?:--?|[/\u2013\u2014])([a-z?]+)$/i.exec(word?.text ?? '')?.[1]?.toLowerCase();
    if (!word || word.text === '-') break;
    if (option === undefined) {
      // Windows PowerShell takes a bare operand for a command, and PowerShell 7 for a file.
      const isFile =
        /^[^\s;|]+\.ps1$/i.test(word.text) ||
        (program === 'pwsh' && word.known && !/[\s;(]/.test(word.text) && !args[at + 1]);
      return isFile
        ? report.evaluatesFile('powershell', word)
        : report.evaluates('powershell', joinWords(args.slice(at)), { cwd });
    }
    if (next?.text === '-') break;
    if (option === '?' || 'help'.startsWith(option)) return;
    if (option === 'cwa' || 'commandwithargs'.startsWith(option))
      return report.evaluates('powershell', joinWords(args.slice(at + 1)), { cwd });
    if ('file'.startsWith(option)) return next && report.evaluatesFile('powershell', next);
    if (option === 'ec' || 'encodedcommand'.startsWith(option)) {
      const reason = 'Runs an encoded PowerShell command, which hides what it does.';
      report.danger('remote-code.encoded', reason, next && [word, next]);
      const code = next?.known ? decode(next.text) : undefined;
      return code === undefined ? undefined : report.evaluates('powershell', literal(code), { cwd });
    }
    if (option === 'wd' || option.startsWith('wo')) cwd = next;
    if (['ep', 'wd', 'if', 'of'].includes(option) || valuedOptions.some((name) => name.startsWith(option))) at++;
  }
  report.evaluatesInput('powershell');
}

function startCmd({ args, shell }: Invocation, report: Report): void {
  const at = args.findIndex(({ text }) => /^(?:\/\/?[a-z](?::\w+)?)*?\/\/?[ckr]/i.test(text));
  const word = args[at];
  if (!word) return report.evaluatesInput('cmd');
  const attached = word.text.replace(/^.*?\/[ckr]/i, '');
  const rest = [...(attached ? [withText(word, attached)] : []), ...args.slice(at + 1)];
  const words =
    shell === 'bash' ? rest.map((each) => withText(each, each.text.replace(/^\/\/(?=\w{1,3}$)/, '/'))) : rest;
  const [first, ...more] = words;
  // cmd drops the quotes around the start of its line, unless they hold the path of a program.
  const isUnquoted = first && more.length > 0 && !programPath.test(first.text);
  report.evaluates('cmd', isUnquoted ? joinWords([first, ...more.map(quotedIfSpaced)]) : commandLine(words));
}

const readWsl = optionReader('d|distribution= u|user= cd= shell-type= e|exec t|terminate= unregister=', {
  stopAtOperand: true,
});

function startWsl({ args }: Invocation, report: Report): void {
  const options = readWsl(args);
  const removed = options.find('unregister');
  const stopped = options.find('shutdown', 'terminate');
  const words = options.operands.slice(options.operands[0]?.text === '~' ? 1 : 0);
  const runOptions = { cwd: options.value('cd') };
  if (removed)
    report.danger(
      'infrastructure.destroy',
      `Deletes the WSL distribution ${removed.value?.text ?? ''} and all its files.`,
      [removed.word],
    );
  else if (stopped) report.danger('service.stop', 'Stops WSL, and everything that runs in it.', [stopped.word]);
  else if (options.all.some(({ name }) => !['distribution', 'user', 'cd', 'shell-type', 'exec'].includes(name))) return;
  else if (words.length === 0) report.evaluatesInput('bash', runOptions);
  else if (options.has('exec')) report.runs(words, runOptions);
  else report.evaluates('bash', commandLine(words), runOptions);
}

/** A program started with its arguments in one text, or in a list that is joined into one. */
function startProcess(program: Word, args: readonly Word[], report: Report, cwd?: Word): void {
  const line = joinWords([literal('program'), ...args]);
  const words = split({
    text: line.text.replace(/"[^"]*"|[<>^]/g, (text) => (text.length > 1 ? text : `^${text}`)),
    from: [],
  }).words.slice(1);
  report.runs(
    [
      program,
      ...words.map((word) =>
        word.text.includes('$') && !line.known ? { ...word, known: false, from: line.from } : word,
      ),
    ],
    { cwd },
  );
}

function elevates(what: string, report: Report, cause?: Word): void {
  const reason = `Runs ${what} with the rights of an administrator or another user.`;
  report.danger('privilege.sudo', reason, cause && [cause]);
}

const start: Program = {
  names: 'start call',
  shells: ['cmd'],
  inspect({ args, text, program }, report) {
    let words = args;
    if (program === 'start') {
      const isSwitch = (word: Word | undefined, at: number) =>
        word?.text.startsWith('/') || /^\/d$/i.test(args[at - 1]?.text ?? '');
      const first = args.findIndex((word, at) => !isSwitch(word, at));
      // A first argument in quotes is the window's title.
      const titled = text.includes(`"${args[first]?.text}"`);
      const at = args.findIndex((word, index) => index >= first + Number(titled) && !isSwitch(word, index));
      words = at < 0 ? [] : args.slice(at);
    }
    if (words[0] && !words[0].text.startsWith(':')) report.runs(words);
  },
};

export const windowsShells: readonly Program[] = [
  { names: 'powershell pwsh pwsh-preview powershell_ise', inspect: startPowerShell },
  { names: 'cmd', inspect: startCmd },
  {
    names: 'wsl',
    inspect: startWsl,
    readOnly: ({ args }) => /^(?:-l|--list|--status|--version)$/.test(args[0]?.text ?? ''),
  },
  start,
  cmdlet('invoke-expression', 'command@', (parameters, report) => {
    const code = parameters.values('command', 'rest');
    const text = joinWords(code, '\n');
    // Whatever a command prints into the text becomes code, however much is written around it.
    if (code.length > 0) report.evaluates('powershell', text.from?.length ? { ...text, indirect: true } : text);
    else report.evaluatesInput('powershell');
  }),
  cmdlet(
    'invoke-command start-job',
    'scriptblock|command@ filepath= computername|cn= session= argumentlist|args= credential= name=',
    (parameters, report, { program }) => {
      const code = parameters.value('scriptblock');
      for (const path of parameters.values('filepath')) report.evaluatesFile('powershell', path);
      // A block that is written out has been read where it stands.
      if (
        code &&
        !code.known &&
        !code.from?.some((source) => source.program === 'invoke-expression') &&
        !parameters.has('rest')
      ) {
        report.danger('opaque.code', `Gives ${program} a script block that cannot be known in advance.`);
      }
    },
  ),
  cmdlet(
    'start-process invoke-item',
    'filepath|path@ argumentlist|args@ verb= workingdirectory= credential= windowstyle= redirectstandardoutput= redirectstandarderror= redirectstandardinput= wait',
    (parameters, report, invocation) => {
      const program = parameters.value('filepath');
      const verb = parameters.value('verb');
      if (!program) return;
      if (/^runas/i.test(verb?.text ?? '') || parameters.has('credential')) elevates(program.text, report, verb);
      for (const path of parameters.values('redirectstandardoutput', 'redirectstandarderror')) report.writes(path);
      const opensDocument = invocation.program === 'invoke-item' && !executable.test(program.text);
      if (!opensDocument && !/^https?:/i.test(program.text))
        startProcess(program, parameters.values('argumentlist', 'rest'), report, parameters.value('workingdirectory'));
    },
  ),
  cmdlet('import-module', 'name@', (parameters, report) => {
    for (const path of parameters.values('name')) report.evaluatesFile('powershell', path);
  }),
  cmdlet(
    'invoke-sqlcmd',
    'query@ inputfile= serverinstance= database= username= password= connectionstring=',
    (parameters, report) => {
      for (const query of parameters.values('query')) report.evaluates('sql', query);
      for (const path of parameters.values('inputfile')) report.evaluatesFile('sql', path);
    },
  ),
  windowsProgram('runas', ({ operands }, report) => {
    elevates(operands[0]?.text ?? 'a program', report);
    if (operands.length > 0) report.evaluates('cmd', commandLine(operands));
  }),
  {
    names: 'psexec psexec64',
    inspect({ args }, report) {
      const at = args.findIndex(
        ({ text }, index) => !/^(?:-|\\\\)/.test(text) && !/^-[upw]$/.test(args[index - 1]?.text ?? ''),
      );
      elevates(args[at]?.text ?? 'a shell', report);
      if (at >= 0) report.runs(args.slice(at), { remote: args.some(({ text }) => text.startsWith('\\\\')) });
    },
  },
];
