/** Parses a text, keeps it for the positions in its tree, and finds the errors that unbash lets pass. */
import { parseRegion, type Command, type ParsedScript, type ParseError } from 'unbash';
import { limits, substitutionDepth } from '../limits.js';
import { lineCounter } from '../lines.js';

export type Span = { pos: number; end: number };

const UNBASH_DEPTH = 256;

/** unbash has no setting for its depth, but starting it part of the way down has that effect. Its version is pinned. */
export const parseScript = (text: string): ParsedScript =>
  parseRegion(text, 0, text.length, UNBASH_DEPTH - substitutionDepth(text));

/** The heredocs of one line cost unbash quadratic time, so a line with too many is cut, and the next starts a new part. */
export function readableParts(text: string, firstLine: number): ScriptText[] {
  if (text.length < 4 * limits.heredocs) return [new ScriptText(text, firstLine)];
  const parts: ScriptText[] = [];
  const lineAt = lineCounter(text, firstLine);
  let [start, lineEnd, count] = [0, -1, 0];
  for (let at = text.indexOf('<<'); at >= 0; at = text.indexOf('<<', Math.max(at + 2, start))) {
    if (at > lineEnd) [lineEnd, count] = [text.indexOf('\n', at) >>> 0, 0];
    if (++count <= limits.heredocs) continue;
    parts.push(new ScriptText(text.slice(start, at), lineAt(start), true));
    start = Math.min(lineEnd, text.length);
  }
  return [...parts, new ScriptText(text.slice(start), lineAt(start))];
}

export const depthError = ({ errors }: ParsedScript): ParseError | undefined =>
  errors?.find(({ message }) => message.includes('nesting depth'));

const BALANCED_QUOTES = /^(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*$/s;
const OPENING_PARENTHESIS = /[ \t]*\(/y;

export class ScriptText {
  readonly lineAt: (position: number) => number;

  constructor(
    readonly text: string,
    firstLine: number,
    readonly isCut = false,
  ) {
    this.lineAt = lineCounter(text, firstLine);
  }

  slice({ pos, end }: Span): string {
    return this.text.slice(pos, end);
  }

  /** unbash drops the parenthesis of `echo ( x`, and takes `<<'EOF` for a delimiter. */
  overlookedError(command: Command): string | undefined {
    OPENING_PARENTHESIS.lastIndex = command.name?.end ?? command.end;
    if (OPENING_PARENTHESIS.test(this.text)) return "unexpected token '('";
    for (const redirect of command.redirects) {
      const delimiter = redirect.type === 'HereDoc' ? redirect.delimiter?.text : undefined;
      if (delimiter && (delimiter.length > 1024 || !BALANCED_QUOTES.test(delimiter))) {
        return 'unterminated quote in a heredoc delimiter';
      }
    }
    return undefined;
  }
}
