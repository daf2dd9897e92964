/** Cuts an agent's text into the segments that are drawn differently: what a finding is about, and what would be invisible. */
import { hiddenCharacters, spell, type Finding } from '#contract';

export type Cause = Pick<Finding, 'text' | 'verdict' | 'cleared' | 'line' | 'file'>;

interface Segment {
  text: string;
  tone?: 'ask' | 'deny';
}

const tones = [undefined, 'ask', 'deny'] as const;

type Span = [start: number, end: number];

const preferring = (spans: Span[], test: (span: Span) => boolean) => (spans.some(test) ? spans.filter(test) : spans);

const insideAWord = /[\w./-]/;

/** Where a finding's text stands. The same letters may be harmless elsewhere, so whole words on its own line win. */
function spansOf(text: string, { text: sought, line }: Cause): Span[] {
  // A long finding arrives cut short.
  const words = text.includes(sought) ? sought : sought.replace(/…$/, '');
  if (words === '') return [];
  const spans: Span[] = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + words.length))
    spans.push([at, at + words.length]);
  const wholeWords = preferring(spans, ([start, end]) => !insideAWord.test(text.charAt(start - 1) + text.charAt(end)));
  if (line === undefined || wholeWords.length < 2) return wholeWords;

  const lines = text.split('\n', line);
  const lineEnd = lines.join('\n').length;
  const lineStart = lineEnd - (lines.at(-1)?.length ?? 0);
  return preferring(wholeWords, ([start]) => start >= lineStart && start <= lineEnd);
}

/** The whole text in order. Where findings overlap the stricter one shows, and one that is cleared or in a script does not. */
export function segmentsOf(text: string, causes: readonly Cause[]): Segment[] {
  const severity = new Uint8Array(text.length);
  for (const verdict of ['ask', 'deny'] as const) {
    for (const cause of causes.filter((each) => each.verdict === verdict && !each.cleared && !each.file)) {
      for (const [start, end] of spansOf(text, cause)) severity.fill(tones.indexOf(verdict), start, end);
    }
  }
  const segments: Segment[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (severity[end] === severity[start]) continue;
    segments.push({ text: text.slice(start, end), tone: tones[severity[start] ?? 0] });
    start = end;
  }
  return segments;
}

/** No script piles up more than four marks on a letter. A taller pile is drawn over the lines around it. */
const hiddenOrStacked = new RegExp(`${hiddenCharacters.source}|\\p{M}(?<=\\p{M}{5})`, 'gu');

const hiddenRun = new RegExp(`(${hiddenOrStacked.source})\\1{0,999}`, 'gu');

/** Past this many, they are spelled in the text itself: an element for each would stall the page. */
const mostMarked = 500;

export function spelledOut(text: string): { text: string; hidden?: true }[] {
  const pieces: { text: string; hidden?: true }[] = [];
  let done = 0;
  for (const { 0: run, 1: character = '', index } of text.matchAll(hiddenRun)) {
    if (pieces.length >= mostMarked * 2) break;
    const times = run.length / character.length;
    pieces.push(
      { text: text.slice(done, index) },
      { text: spell(character) + (times > 1 ? `×${times}` : ''), hidden: true },
    );
    done = index + run.length;
  }
  return [...pieces, { text: text.slice(done).replace(hiddenOrStacked, spell) }].filter((piece) => piece.text !== '');
}

export const countHidden = (text: string): number => text.match(hiddenOrStacked)?.length ?? 0;

const longestExcerpt = 240;
const longestLeadIn = 48;

/** The start of a text on one line, for a list; or, if the first finding would be out of sight, the text from there on. */
export function excerptOf(segments: readonly Segment[]): Segment[] {
  const [first, second] = segments;
  const skips = first && second && !first.tone && first.text.length > longestLeadIn;
  const excerpt: Segment[] = skips ? [{ text: '… ' }] : [];
  let room = longestExcerpt;
  for (const { text, tone } of segments.slice(skips ? 1 : 0)) {
    // Half of a surrogate pair would be spelled out as an invisible character.
    const kept = text.length > room ? `${text.slice(0, room).replace(/[\ud800-\udbff]$/, '')}…` : text;
    excerpt.push({ text: kept.replaceAll('\n', ' ⏎ '), tone });
    room -= text.length;
    if (room < 0) break;
  }
  return excerpt;
}
