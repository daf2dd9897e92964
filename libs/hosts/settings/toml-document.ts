/** TOML settings. Whole lines are put in and taken out, since the library writes a document back without its comments. */
import { parse, stringify, TomlError } from 'smol-toml';
import { isFields } from '../calls/payload.js';
import type { Place, SettingsDocument } from './document.js';

/** A table's header or a key with its value, on the lines from `start` up to `end`. */
interface Statement {
  readonly place: Place;
  /** The table that it opens or stands in. */
  readonly table: Place;
  readonly isHeader: boolean;
  readonly start: number;
  readonly end: number;
}

const startsWith = (place: Place, start: Place): boolean => start.every((key, at) => place[at] === key);

const nested = (keys: Place, value: unknown): unknown => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

/** Of `a.b = 1` or `[a.b]`, once it is parsed. */
function keysIn(parsed: unknown): string[] {
  const [entry, another] = isFields(parsed) ? Object.entries(parsed) : [];
  return entry && !another ? [entry[0], ...keysIn(entry[1])] : [];
}

function parsedAlone(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch {
    return undefined;
  }
}

/** A statement ends at the first line at which it parses, so a header inside a long string is not taken for one. */
function statementsIn(lines: readonly string[]): Statement[] {
  const statements: Statement[] = [];
  const lastIndexes = new Map<string, number>();
  let table: Place = [];
  for (let start = 0, end = 1; end <= lines.length; end++) {
    const text = lines.slice(start, end).join('');
    const parsed = parsedAlone(text);
    if (parsed === undefined) continue;
    const keys = keysIn(parsed);
    const isHeader = /^\s*\[/.test(text);
    if (isHeader) {
      table = keys.reduce<Place>((above, key, at) => {
        const id = JSON.stringify([...above, key]);
        if (at === keys.length - 1 && /^\s*\[\[/.test(text)) lastIndexes.set(id, (lastIndexes.get(id) ?? -1) + 1);
        const index = lastIndexes.get(id);
        return index === undefined ? [...above, key] : [...above, key, index];
      }, []);
    }
    if (keys.length > 0)
      statements.push({ place: isHeader ? table : [...table, ...keys], table, isHeader, start, end });
    start = end;
  }
  return statements;
}

export class TomlDocument implements SettingsDocument {
  private readonly lines: string[];

  constructor(source: string) {
    this.lines = source.match(/[^\n]*\n|[^\n]+/g)?.map((line) => line.replace(/\n?$/, '\n')) ?? [];
  }

  value(): unknown {
    try {
      return parse(this.text(), { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      // The library's message would quote the file.
      throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
    }
  }

  set(place: Place, value: unknown): void {
    const statements = statementsIn(this.lines);
    const table = place.slice(0, -1);
    const key = place.at(-1) ?? '';
    const isTable = typeof value === 'object';
    const members = statements.filter(
      (each) => startsWith(each.place, table) && startsWith(table, each.table) && (table.length > 0 || !each.isHeader),
    );
    const last = members.at(-1);
    if (!isTable && (last || table.length === 0)) {
      const dotted = place.slice(last?.table.length ?? 0).join('.');
      this.lines.splice(last?.end ?? 0, 0, stringify({ key: value }).replace('key', dotted));
    } else {
      const section = stringify(typeof key === 'number' ? nested(table, [value]) : nested(place, value));
      this.lines.push(
        ...(this.lines.length > 0 ? ['\n'] : []),
        ...section
          .trim()
          .split('\n')
          .map((line) => `${line}\n`),
      );
    }
    this.refuseIfBroken(place);
  }

  remove(place: Place): void {
    for (const { start, end, isHeader } of this.statementsOf(place).reverse()) {
      const from = isHeader && this.lines[start - 1] === '\n' ? start - 1 : start;
      this.lines.splice(from, end - from);
    }
    while (this.lines[0] === '\n') this.lines.shift();
  }

  hasComments(place: Place): boolean {
    return this.statementsOf(place).some(({ end }) => /\s#[^"']*$/.test(this.lines[end - 1] ?? ''));
  }

  text(): string {
    return this.lines.join('');
  }

  private statementsOf(place: Place): Statement[] {
    return statementsIn(this.lines).filter((statement) => startsWith(statement.place, place));
  }

  /** TOML lets nothing be added to a table or a list that is written between brackets. */
  private refuseIfBroken(place: Place): void {
    if (parsedAlone(this.text()) !== undefined) return;
    const name = place.filter((key) => typeof key === 'string').join('.');
    throw new Error(
      `"${name}" cannot be added to a value that is written inline; give that value a section of its own`,
    );
  }
}
