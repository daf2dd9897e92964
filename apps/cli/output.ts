/** What the CLI prints. Anything may have come from an agent, so nothing reaches a terminal that could control it. */
import type { Command } from 'commander';
import type { GatehouseError } from '#client';
import { hiddenCharacters, visible, visibleLine, type Verdict } from '#contract';

export const exitCodes: Record<Verdict, number> = { allow: 0, ask: 2, deny: 3 };

/** A verdict that this version does not know is a deny. */
export const exitCodeOf = (verdict: Verdict): number => exitCodes[verdict] ?? exitCodes.deny;

export const strictest = (verdicts: readonly Verdict[]): Verdict =>
  verdicts.reduce((worst, verdict) => (exitCodeOf(verdict) > exitCodeOf(worst) ? verdict : worst), 'allow');

export const wantsJson = (command: Command): boolean => command.optsWithGlobals<{ json?: boolean }>().json === true;

export const say = (text = ''): void => void process.stdout.write(`${visible(text)}\n`);

/** For the person, beside output that a program may be reading. */
export const note = (text: string): void => void process.stderr.write(`${visible(text)}\n`);

const escaped = (text: string) =>
  text
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

export const sayJson = (value: unknown): void =>
  void process.stdout.write(`${JSON.stringify(value).replace(hiddenCharacters, escaped)}\n`);

/** Prints `value` under `--json`, and its text otherwise. */
export function present<Value>(command: Command, value: Value, text: (value: Value) => string): void {
  if (wantsJson(command)) sayJson(value);
  else say(text(value));
}

/** Pads each column to its widest cell. */
export function aligned(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0))) ?? [];
  const padded = rows.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return padded.map((cells) => cells.join('  ').trimEnd()).join('\n');
}

type Cell = string | number | boolean | null | undefined;
type PlainField<Row> = { [Name in keyof Row]-?: Row[Name] extends Cell ? Name : never }[keyof Row];

/** Under each heading, the field that it shows, or a function of the row. */
export type Columns<Row> = Record<string, PlainField<Row> | ((row: Row) => Cell)>;

export function table<Row>(rows: readonly Row[], columns: Columns<NoInfer<Row>>, empty = ''): string {
  if (rows.length === 0) return empty;
  const cellsOf = (row: Row) =>
    Object.values(columns).map((column) => (typeof column === 'function' ? column(row) : row[column]));
  return aligned([
    Object.keys(columns),
    ...rows.map((row) => cellsOf(row).map((cell) => visibleLine(String(cell ?? '-')))),
  ]);
}

/** A cell of several values. An older server may send none. */
export const listCell = (values: readonly string[] = []): Cell => values.join(', ') || undefined;

/** A whole list: as one page under `--json`, and otherwise as a table. */
export const presentList = <Row>(command: Command, items: Row[], columns: Columns<NoInfer<Row>>, empty: string): void =>
  present(command, { items, next: null }, () => table(items, columns, empty));

const failureOf = (error: unknown): Partial<GatehouseError> =>
  error instanceof Error ? error : { message: String(error) };

export function describeFailure(error: unknown): string {
  const { message, status, cause } = failureOf(error);
  // The server hides why its database is unreachable from callers, but its operator needs to know.
  return `${message}${status === 503 && cause instanceof Error ? ` (${cause.message})` : ''}`;
}

export function reportFailure(error: unknown, asJson: boolean): void {
  const { message, problem } = failureOf(error);
  if (asJson) sayJson({ error: message, errors: problem?.errors });
  note(`gatehouse: ${describeFailure(error)}`);
  process.exitCode = 1;
}
