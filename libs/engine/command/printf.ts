/** What `printf` and `echo -e` print. */
import { shellQuote } from '../shell-quote.js';
import { joinWords, type Word } from './invocation.js';

const ESCAPE = /\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|(0[0-7]{0,3}|[0-7]{1,3})|([ntr\\]))/g;
const CONTROL: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };
const LONGEST = 1024 * 1024;

export const unescape = (text: string): string =>
  text.replace(ESCAPE, (_, hex?: string, unicode?: string, octal?: string, control: string = '') =>
    control ? (CONTROL[control] ?? '') : String.fromCharCode(parseInt(hex ?? unicode ?? octal ?? '', octal ? 8 : 16)),
  );

/** The format is used again until the arguments run out. Widths are ignored. */
export function formatText(words: readonly Word[]): Word | undefined {
  const [format, ...args] = words[0]?.text === '--' ? words.slice(1) : words;
  if (!format || format.text.length * args.length > LONGEST) return undefined;
  const template = unescape(format.text);
  let text = '';
  let used = 0;
  for (let before = -1; used > before && (before < 0 || used < args.length);) {
    before = used;
    text += template.replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, conversion: string) => {
      if (conversion === '%') return '%';
      const argument = args[used++]?.text ?? '';
      if (conversion === 'q') return shellQuote(argument, 'literal');
      return conversion === 'b' ? unescape(argument) : argument;
    });
  }
  const { known, from } = joinWords([format, ...args]);
  return { text, known, from };
}
