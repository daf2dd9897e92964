/** JSON settings, with or without comments. */
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
  type ParseError,
} from 'jsonc-parser';
import { lineAt, type Place, type SettingsDocument } from './document.js';

const lenient = { allowTrailingComma: true, allowEmptyContent: true };

/** Every other character keeps its offset. */
function blankComments(text: string): string {
  const blanks: { offset: number; length: number; content: string }[] = [];
  visit(
    text,
    { onComment: (offset, length) => void blanks.push({ offset, length, content: ' '.repeat(length) }) },
    lenient,
  );
  return applyEdits(text, blanks);
}

export class JsonDocument implements SettingsDocument {
  constructor(private source: string) {
    if (blankComments(source).trim() === '') this.source = `${source.trim() && `${source.trimEnd()}\n`}{}\n`;
  }

  value(): unknown {
    const errors: ParseError[] = [];
    const value: unknown = parse(this.source, errors, lenient);
    const [first] = errors;
    if (first)
      throw new Error(
        `line ${lineAt(this.source, first.offset)} is not valid JSON (${printParseErrorCode(first.error)})`,
      );
    return value;
  }

  set(place: Place, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.source)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: !indent.includes('\t'),
      tabSize: indent.includes('\t') ? 4 : indent.length,
      eol: '\n',
    };
    this.source = applyEdits(this.source, modify(this.source, [...place], value, { formattingOptions }));
  }

  /** The library's own removal takes neighbouring comments with it, and breaks a list that is written on one line. */
  remove(place: Place): void {
    const span = this.spanOf(place);
    if (!span) return;
    const [start, end] = span;
    const bare = blankComments(this.source);
    const [before, after] = [
      bare.slice(0, start).trimEnd().length - 1,
      bare.length - bare.slice(end).trimStart().length,
    ];
    const comma = [before, after].find((at) => bare[at] === ',');
    const ownsItsLines = /^,?[ \t]*\n/.test(this.source.slice(end));
    const from = ownsItsLines ? this.source.slice(0, start).trimEnd().length : start;
    const cuts = [{ offset: from, length: end - from }, ...(comma === undefined ? [] : [{ offset: comma, length: 1 }])];
    this.source = applyEdits(
      this.source,
      cuts.map((cut) => ({ ...cut, content: '' })),
    );
  }

  hasComments(place: Place): boolean {
    const span = this.spanOf(place);
    return span !== undefined && this.source.slice(...span) !== blankComments(this.source).slice(...span);
  }

  text(): string {
    return this.source.replace(/^\{\s*\}/, '{}');
  }

  /** What it holds that JSON does not allow. */
  extension(): 'a trailing comma' | 'comments' | undefined {
    const errors: ParseError[] = [];
    parse(this.source, errors);
    if (errors.length > 0) return 'a trailing comma';
    return blankComments(this.source) === this.source ? undefined : 'comments';
  }

  /** Of a value, with its key if it has one. */
  private spanOf(place: Place): [start: number, end: number] | undefined {
    const root = parseTree(this.source, [], lenient);
    const found = root && findNodeAtLocation(root, [...place]);
    const node = found?.parent?.type === 'property' ? found.parent : found;
    return node && [node.offset, node.offset + node.length];
  }
}
