/** What the definitions of many programs share. */
import { withText, type Invocation, type Word } from '../invocation.js';
import { optionReader, type Options } from '../options.js';
import type { Program, Report } from '../program.js';

export const always = (): boolean => true;

export const asksForHelp = (options: Options): boolean => options.has('help', 'version', 'usage');

/** Programs that neither read a file's content nor change anything. */
export const harmless = (names: string, shells?: Program['shells']): Program => ({ names, shells, readOnly: always });

/** A program without subcommands whose options getopt reads. `definitions` is as `optionReader` takes it. */
export function unixProgram(
  names: string,
  definitions: string,
  inspect: (options: Options, report: Report, invocation: Invocation) => void,
): Program {
  const read = optionReader(definitions);
  return { names, inspect: (invocation, report) => inspect(read(invocation.args), report, invocation) };
}

export const isUrl = ({ text }: Word): boolean => /^[a-z][a-z\d+.-]*:\/\//i.test(text);

/** Splits `NAME=VALUE`. */
export function splitSetting(word: Word): [name: string, value: Word] {
  const [name = ''] = word.text.split('=', 1);
  return [name, withText(word, word.text.slice(name.length + 1))];
}

const MOST_NAMED = 4;

/** Words as a sentence names them: "a, b and c". */
export function listed(words: readonly Word[], otherwise = ''): string {
  const texts = words.slice(0, MOST_NAMED).map(({ text }) => text);
  if (words.length > MOST_NAMED) texts.push(`${words.length - MOST_NAMED} more`);
  const last = texts.pop() ?? '';
  return texts.length === 0 ? last || otherwise : `${texts.join(', ')} and ${last}`;
}

/** The path of `name` inside a folder. */
export const inside = (folder: Word, name: Word): Word => ({
  text: `${folder.text.endsWith('/') ? folder.text : `${folder.text}/`}${name.text}`,
  known: folder.known && name.known,
  glob: folder.glob || name.glob,
});

/** Splits leading `NAME=VALUE` words from the command that follows them. */
export function takeVariables(words: readonly Word[]): { env: Map<string, Word> | undefined; command: Word[] } {
  let env: Map<string, Word> | undefined;
  let at = 0;
  for (const word of words) {
    const name = /^([A-Za-z_][\w.%-]*)=/.exec(word.text)?.[1];
    if (!name) break;
    (env ??= new Map()).set(name, withText(word, word.text.slice(name.length + 1)));
    at++;
  }
  return { env, command: words.slice(at) };
}

/** The nearest of these programs among those that started an invocation. */
export function startedBy({ parent }: Invocation, programs: ReadonlySet<string>): Invocation | undefined {
  return !parent || programs.has(parent.program) ? parent : startedBy(parent, programs);
}
