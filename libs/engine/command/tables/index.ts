/** Every row, looked up by its program's name. Rows are part of ruleset 2. */
import { nameList } from '../name-lists.js';
import { machineTables } from './machines/index.js';
import { CompiledRow, type Row, type Table } from './row.js';
import { serviceTables } from './services/index.js';

export const tables: readonly Table[] = [...serviceTables, ...machineTables];

/** A name such as `remove-az*` stands for every program that starts so. */
interface Index {
  readonly byName: ReadonlyMap<string, Row>;
  readonly byPrefix: ReadonlyMap<string, Row>;
  /** Finds the first of those prefixes that a name starts with. */
  readonly prefix: RegExp;
}

let index: Index | undefined;
const compiled = new Map<Row, CompiledRow>();

function buildIndex(): Index {
  const named = tables
    .flatMap((table) => Object.entries(table))
    .flatMap(([names, row]) => nameList(names).map((name) => [name, row] as const));
  const byPrefix = new Map(
    named.flatMap(([name, row]) => (name.endsWith('*') ? [[name.slice(0, -1), row] as const] : [])),
  );
  const prefix = new RegExp(`^(?:${[...byPrefix.keys()].join('|').replaceAll('.', '\\.')})`);
  return { byName: new Map(named), byPrefix, prefix };
}

export function findRow(program: string): CompiledRow | undefined {
  const { byName, byPrefix, prefix } = (index ??= buildIndex());
  const row = byName.get(program) ?? byPrefix.get(prefix.exec(program)?.[0] ?? '');
  if (row && !compiled.has(row)) compiled.set(row, new CompiledRow(row));
  return row && compiled.get(row);
}
