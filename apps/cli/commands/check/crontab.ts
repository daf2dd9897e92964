/** Reads a crontab into the commands that cron would hand to the shell. */
import { shellQuote } from '#engine/shell-quote';

export interface CronJob {
  readonly line: number;
  readonly command: string;
  readonly cwd: string;
}

const field = String.raw`(?:[\d*?,/~#LWH()-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat){1,200}`;
const schedule = new RegExp(
  String.raw`^-?(?:@(?:reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)|[\d*~][\d*,/~-]*(?:\s+${field}){4})\s+(?=\S)`,
  'i',
);
const variable = /^([A-Za-z_]\w*)\s*=\s*(.*)$/s;
const userField = /^([a-z_][\w.-]*(?::[\w.-]+)?)\s+(?=[^\s|&;<>-])/i;
const systemAccounts = new Set('root www-data nobody daemon apache ubuntu ec2-user'.split(' '));
/** These take plain words, so `echo reboot` is not the user `echo` rebooting. */
const commonPrograms = new Set(
  'echo printf logger cd cat test touch find git make docker kubectl npm sh bash env php python python3 node curl wget mail wall notify-send'.split(
    ' ',
  ),
);
/** Variables that matter to a job although it does not name them. */
const loadsCode = /^(?:LD_|BASH_ENV$|NODE_OPTIONS$)/;

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((content, at) => ({ line: at + 1, content: content.trim() }))
    .filter(({ content }) => content !== '' && !content.startsWith('#'));

export const looksLikeCrontab = (text: string): boolean =>
  !text.startsWith('#!') && schedule.test(linesOf(text).find(({ content }) => !variable.test(content))?.content ?? '');

/** Whether a job names an account that is no program, which only the system form does. */
export const namesUsers = (text: string): boolean =>
  linesOf(text).some(
    ({ content }) =>
      schedule.test(content) && systemAccounts.has(content.replace(schedule, '').split(/\s/, 1)[0] ?? ''),
  );

/**
 * `form` says whether a user's name precedes each command. When that is not known, a job that can be read either way
 * is given in both readings. `faults` are the lines that are neither a job, a variable nor a comment.
 */
export function readCrontab(text: string, form: 'user' | 'system' | undefined): { jobs: CronJob[]; faults: number[] } {
  const variables = new Map<string, string>();
  const jobs: CronJob[] = [];
  const faults: number[] = [];
  for (const { line, content } of linesOf(text)) {
    const [, name, value = ''] = variable.exec(content) ?? [];
    if (name !== undefined) variables.set(name, value.replace(/^(["'])(.*)\1$/s, '$2'));
    else if (!schedule.test(content)) faults.push(line);
    else {
      for (const job of readings(content.replace(schedule, ''), form)) {
        jobs.push({ line, command: asShell(job, variables), cwd: variables.get('HOME') || '~' });
      }
    }
  }
  return { jobs, faults };
}

function readings(job: string, form: 'user' | 'system' | undefined): string[] {
  const [prefix, user] = userField.exec(job) ?? [];
  if (form === 'user' || prefix === undefined || user === undefined) return [job];
  const command = job.slice(prefix.length);
  if (form === 'system') return [command];
  return commonPrograms.has(user) ? [job] : [job, command];
}

/** Cron ends the command at the first bare `%`, and feeds it the rest with each further `%` as a line break. */
function asShell(job: string, variables: ReadonlyMap<string, string>): string {
  const [command = '', ...input] = job.split(/(?<!\\)%/).map((part) => part.replaceAll('\\%', '%'));
  const exports = [...variables]
    .filter(([name]) => loadsCode.test(name) || job.includes(`$${name}`) || job.includes(`\${${name}`))
    .map(([name, value]) => `export ${name}=${shellQuote(value, 'literal')}\n`);
  const script = input.length > 0 ? `{ ${command}\n} <<< ${shellQuote(input.join('\n'), 'literal')}` : command;
  return exports.join('') + script;
}
