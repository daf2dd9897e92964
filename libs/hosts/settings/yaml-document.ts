/** YAML settings. Lines are put in and taken out, and none is written again: that would respell values and move comments. */
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  parseDocument,
  stringify,
  type Document,
  type Node,
} from 'yaml';
import { lineAt, type Place, type SettingsDocument } from './document.js';

type Span = readonly [start: number, end: number];

/** Where a key with its value, or an entry of a list, stands. */
interface Item {
  readonly start: number;
  readonly end: number;
  /** Between brackets, and not on lines of its own. */
  readonly inFlow: boolean;
}

const spanOf = ({ range }: Node): Span => [range?.[0] ?? 0, range?.[1] ?? 0];

/** Of an item's own text, without the comments that follow it. */
function endOf(item: unknown): number {
  if (isPair(item)) return Math.max(endOf(item.key), endOf(item.value));
  if (isCollection(item) && !item.flow) return endOf(item.items.at(-1));
  return isNode(item) ? spanOf(item)[1] : 0;
}

function find(document: Document, place: Place): Item | undefined {
  const [key, parent] = [place.at(-1), document.getIn(place.slice(0, -1), true)];
  if (!isCollection(parent)) return undefined;
  const item = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === key)
    : parent.items[Number(key)];
  const first = isPair(item) ? item.key : item;
  return isNode(first) ? { start: spanOf(first)[0], end: endOf(item), inFlow: parent.flow === true } : undefined;
}

export class YamlDocument implements SettingsDocument {
  constructor(private source: string) {
    if (source !== '' && !source.endsWith('\n')) this.source += '\n';
  }

  value(): unknown {
    const document = this.parsed();
    const [first] = document.errors;
    if (first) throw new Error(`line ${lineAt(this.source, first.pos[0])} is not valid YAML (${first.code})`);
    return document.toJS() ?? {};
  }

  set(place: Place, value: unknown): void {
    const document = this.parsed();
    const present = find(document, place);
    if (present) return this.fill(present, value);

    const [key = '', above] = [place.at(-1), place.slice(0, -1)];
    const addition = typeof key === 'number' ? [value] : { [key]: value };
    const parent = document.getIn(above, true);
    if (isCollection(parent) && parent.items.length > 0) {
      const end = endOf(parent.items.at(-1));
      return parent.flow
        ? this.replace([end, end], `, ${JSON.stringify(addition).slice(1, -1)}`)
        : this.addLines(end, this.columnOf(spanOf(parent)[0]), addition);
    }
    if (above.length > 0) {
      const holder = find(document, above);
      if (holder && isCollection(parent)) this.fill(holder, addition);
    } else if (isCollection(parent)) this.replace(spanOf(parent), JSON.stringify(addition));
    else this.addLines(this.source.length, 0, addition);
  }

  remove(place: Place): void {
    const found = find(this.parsed(), place);
    if (!found) return;
    if (!found.inFlow) return this.replace(this.linesOf(place, found), '');
    const before = /,\s*$/.exec(this.source.slice(0, found.start))?.[0].length;
    const after = before ? 0 : (/^\s*,\s*/.exec(this.source.slice(found.end))?.[0].length ?? 0);
    this.replace([found.start - (before ?? 0), found.end + after], '');
  }

  hasComments(place: Place): boolean {
    const found = find(this.parsed(), place);
    return found !== undefined && /\s#/.test(this.source.slice(...this.linesOf(place, found)));
  }

  text(): string {
    return this.source;
  }

  private parsed(): Document {
    return parseDocument(this.source, { version: '1.1', logLevel: 'silent' });
  }

  /** Gives a value to a key that is unused: `hooks:`, `hooks: ~` or `hooks: {}`. */
  private fill(unused: Item, value: unknown): void {
    const from = this.source.indexOf(':', unused.start) + 1;
    const old = this.source.slice(from, unused.end);
    if (unused.inFlow) return this.replace([from, from + old.length], ` ${JSON.stringify(value)}`);
    this.addLines(from + old.length, this.columnOf(unused.start) + 2, value);
    if (old.trim() !== '') this.replace([from, unused.end], old.match(/\s+#.*/g)?.join('') ?? '');
  }

  private addLines(after: number, column: number, value: unknown): void {
    const at = this.lineEnd(after);
    this.replace([at, at], stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(column)));
  }

  private linesOf(place: Place, { start, end }: Item): Span {
    const first = typeof place.at(-1) === 'number' ? this.source.lastIndexOf('-', start) : start;
    return [first - this.columnOf(first), this.lineEnd(end)];
  }

  private columnOf(offset: number): number {
    return offset - this.source.slice(0, offset).lastIndexOf('\n') - 1;
  }

  private lineEnd(offset: number): number {
    return this.source.indexOf('\n', offset - 1) + 1;
  }

  private replace([start, end]: Span, text: string): void {
    this.source = this.source.slice(0, start) + text + this.source.slice(end);
  }
}
