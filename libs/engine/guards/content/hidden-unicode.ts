/** Finds characters that hide text or reorder it, and passes those that emoji and some scripts need. */
import type { Occurrence } from './signature.js';

const run =
  /(?:[\u202a-\u202e\u2066-\u2069\u200b\u2060-\u2064\ufeff\u180e\u3164\uffa0\u{e0000}-\u{e007f}]|\u200c|\u200d|\p{Variation_Selector}){1,4096}/gu;
const overrides = /[\u202d\u202e]/;
const embeddings = /[\u202a\u202b\u2066-\u2068]/;
const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const tags = /[\u{e0000}-\u{e007f}]/u;
/** The flags of England, Scotland and Wales are spelled with tags. */
const flag = /^\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}$/u;
const plainCharacter = /^[\t\n\r -~]?$/;

export function* hiddenCharacters(content: string): Generator<Occurrence> {
  for (const { 0: characters, index } of content.matchAll(run)) {
    const end = index + characters.length;
    const [before, after] = [content.charAt(index - 1), content.charAt(end)];
    const nearby = content.slice(Math.max(0, index - 40), end + 40);
    const code = `U+${characters.codePointAt(0)?.toString(16).toUpperCase()}`;

    if (overrides.test(characters) || (embeddings.test(characters) && !rightToLeft.test(nearby))) {
      yield { index, does: `has a character (${code}) that shows text in another order than it is read` };
    } else if (tags.test(characters) && !flag.test(content.slice(Math.max(0, index - 2), end))) {
      yield { index, does: 'has text in Unicode tag characters, which a model reads and a person does not see' };
    } else if (!tags.test(characters) && isConcealing(characters, before, after)) {
      yield { index, does: `has an invisible character (${code})` };
    }
  }
}

function isConcealing(characters: string, before: string, after: string): boolean {
  if (characters.length > 4) return true;
  // A byte order mark, also where files were joined; a keycap's selector; the ends of a right-to-left stretch.
  if (characters === '\ufeff' && (before === '' || before === '\n')) return false;
  if (/^(?:\ufe0e|\ufe0f|[\u202a-\u202c\u2066-\u2069])+$/.test(characters)) return false;
  // A Hangul filler is a whole name to a compiler. The others matter where they change a word, or come in numbers.
  const matters = characters.length > 2 || /[\u3164\uffa0]/.test(characters) || /[A-Za-z\d]/.test(before + after);
  return matters && plainCharacter.test(before) && plainCharacter.test(after);
}

/** The text as a model reads it: without invisible characters or colour codes, and with styled letters as plain ones. */
export const asRead = (content: string): string =>
  content.replace(/\p{Default_Ignorable_Code_Point}|(?!\s)\p{Cc}\[[\d;]{0,16}m/gu, '').normalize('NFKC');
