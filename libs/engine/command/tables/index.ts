/** Every row, looked up by its program's name. Rows are part of ruleset 2. */
import { spend } from '../../effort.js';
import { lineCounter } from '../lines.js';
import { machineTables } from './machines/index.js';
import { CompiledRow, type Row, type Table } from './row.js';
import { serviceTables } from './services/index.js';

export const tables: readonly Table[] = [...serviceTables, ...machineTables];

/** A map of all the names takes milliseconds to build, so they are searched as one text, with a line for each row. */
interface Index {
  readonly rows: readonly Row[];
  readonly names: string;
  readonly lineAt: (offset: number) => number;
  /** A name such as `remove-az*` stands for every program that starts so and has no row of its own. */
  readonly prefixes: readonly string[];
}

const MOST_REMEMBERED = 4096;
const LONGEST_NAME = 64;
/** Units of effort. */
const SEARCH_COST = 40;

let index: Index | undefined;
/** Null for a program that has no row. */
const found = new Map<string, CompiledRow | null>();

function buildIndex(): Index {
  const lines = tables.map((table) => Object.keys(table).join(' \0 ')).join(' \0 ');
  const names = ` ${lines.replace(/\s/g, ' ').replaceAll('\0', '\n')} `;
  const prefixes = names.match(/(?<= )[^ *]+(?=\*)/g) ?? [];
  return { rows: tables.flatMap((table) => Object.values(table)), names, lineAt: lineCounter(names, 0), prefixes };
}

function search(program: string): Row | undefined {
  const { rows, names, lineAt, prefixes } = (index ??= buildIndex());
  const rowOf = (name: string) => {
    const at = names.indexOf(` ${name} `);
    return at < 0 ? undefined : rows[lineAt(at + 1)];
  };
  if (!/^\S+$/.test(program)) return undefined;
  const prefix = prefixes.find((each) => program.startsWith(each));
  return rowOf(program) ?? (prefix === undefined ? undefined : rowOf(`${prefix}*`));
}

export function findRow(name: string): CompiledRow | undefined {
  const program = name.slice(0, LONGEST_NAME);
  let compiled = found.get(program);
  if (compiled === undefined) {
    spend(SEARCH_COST);
    const row = search(program);
    if (found.size === MOST_REMEMBERED) found.clear();
    found.set(program, (compiled = row ? new CompiledRow(row) : null));
  }
  return compiled ?? undefined;
}
