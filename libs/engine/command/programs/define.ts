/** The one way to declare a program by its subcommands: a table of names, options, and what each subcommand does. */
import type { Invocation, Word } from '../invocation.js';
import { nameList } from '../name-lists.js';
import { optionReader, type Option, type OptionReader, type OptionStyle } from '../options.js';
import type { Program, Report } from '../program.js';
import type { RuleId } from '../rules.js';
import { Call } from './call.js';
import { always } from './common.js';

export type Inspect = (call: Call, report: Report) => void;

export interface Subcommand {
  /** Definitions for `optionReader`, on top of the program's. */
  readonly options?: string;
  /** Its options end at the first operand, because a command follows. */
  readonly stopAtOperand?: boolean;
  readonly inspect?: Inspect;
  readonly readOnly?: (call: Call) => boolean;
}

export type Commands = Readonly<Record<string, Subcommand | Inspect>>;

interface ProgramTable extends Pick<Program, 'names' | 'pattern'> {
  /** Options that every subcommand takes. `--help` and `--dry-run` are understood under these names. */
  readonly options?: string;
  /** Options that are read only before the subcommand. */
  readonly globals?: string;
  readonly style?: OptionStyle;
  /**
   * A key lists subcommands with commas. In one, `rm|remove` are names for the same thing, and `[container]` may be
   * left out.
   */
  readonly commands?: Commands;
  /** A use with none of these subcommands. */
  readonly default?: Subcommand | Inspect;
  /** Subcommands that change nothing, written like a key. */
  readonly readOnly?: string;
  /** Subcommands that only print an error unless they are told what to act on, by their first names, with commas. */
  readonly needTargets?: string;
  /** Looks at every use, dry runs included. */
  readonly always?: Inspect;
}

interface Node {
  readonly children: Map<string, Node>;
  /** The subcommand's first spelling. */
  path: readonly string[];
  command?: Subcommand;
  readers?: { lead: OptionReader; rest: OptionReader };
}

/** How many words may be passed over as values of options that the table does not define. */
const UNKNOWN_VALUES = 8;
const READ_ONLY: Subcommand = { readOnly: always };

/** In a reason, `{the cluster}` stands for the operands, or for that text when there are none. */
const withTargets = (reason: string, call: Call): string =>
  reason.replace(/\{(.*?)\}/, (_, otherwise: string) => call.targets(otherwise));

/** A subcommand that is dangerous however it is used. */
export const danger =
  (rule: RuleId, reason: string): Inspect =>
  (call, report) =>
    call.danger(report, rule, withTargets(reason, call));

/** A subcommand that is dangerous with one of these switches. */
export const dangerWith =
  (switches: string, rule: RuleId, reason: string): Inspect =>
  (call, report) => {
    const option = call.flag(...nameList(switches));
    if (option) call.danger(report, rule, withTargets(reason, call), option);
  };

export function defineProgram(table: ProgramTable): Program {
  let tree: Node | undefined;
  const needTargets = table.needTargets?.split(', ');
  const read = (invocation: Invocation) => walk(table, (tree ??= buildTree(table)), invocation);
  return {
    names: table.names,
    pattern: table.pattern,
    inspect(invocation, report) {
      const { call, node } = read(invocation);
      table.always?.(call, report);
      const hasNoTarget = call.operands.length === 0 && call.options.all.every(({ name }) => name === 'force');
      if (hasNoTarget && call.globals.length === 0 && needTargets?.includes(node.path.join(' '))) return;
      const dryRun = call.flag('help', 'dry-run');
      if (!dryRun || dryRun.value?.known === false) node.command?.inspect?.(call, report);
    },
    canonical(invocation) {
      const { call, node } = read(invocation);
      return call.canonical(node.path, table.style?.singleDash ? '-' : '--');
    },
    readOnly(invocation) {
      const { call, node } = read(invocation);
      // An unknown word may be a plug-in, and a plug-in asked for help is still run.
      if (call.path.length === 0 && call.operands.length === 0 && call.flag('help', 'version')) return true;
      return node.command?.readOnly?.(call) ?? false;
    },
  };
}

function walk(table: ProgramTable, root: Node, invocation: Invocation): { call: Call; node: Node } {
  const path: Word[] = [];
  const globals: Option[] = [];
  let node = root;
  let rest = invocation.args;
  while (node.children.size > 0) {
    const step = descend(readersOf(table, node).lead, node, rest);
    if (!step) break;
    for (const option of step.options) globals.push(option);
    path.push(step.word);
    ({ node, rest } = step);
  }
  if (node === root && !root.command) {
    const lead = readersOf(table, root).lead(rest);
    const options = readersOf(table, newNode()).rest(lead.operands);
    return { call: new Call(invocation, path, lead.all, options), node };
  }
  return { call: new Call(invocation, path, globals, readersOf(table, node).rest(rest)), node };
}

/** Finds the next word of the subcommand. One that follows an option and names nothing may be that option's value. */
function descend(lead: OptionReader, parent: Node, args: readonly Word[]) {
  let options: Option[] = [];
  let rest = args;
  for (let skipped = 0; skipped <= UNKNOWN_VALUES; skipped++) {
    const { all, operands, separator } = lead(rest);
    const [word] = operands;
    if (!word) break;
    rest = operands.slice(1);
    const node = parent.children.get(word.text);
    if (node) return { word, node, rest, options: [...options, ...all] };
    const last = all.at(-1);
    if (!last || last.value || separator !== undefined || parent.command) break;
    options = [...options, ...all.with(-1, { ...last, value: word })];
  }
  return undefined;
}

function readersOf({ options = '', style }: ProgramTable, node: Node): { lead: OptionReader; rest: OptionReader } {
  const definitions = `h|help ${options} ${node.command?.options ?? ''}`;
  return (node.readers ??= {
    lead: optionReader(definitions, { ...style, stopAtOperand: true }),
    rest: optionReader(definitions, { ...style, stopAtOperand: node.command?.stopAtOperand }),
  });
}

const newNode = (): Node => ({ children: new Map(), path: [] });

function buildTree(table: ProgramTable): Node {
  const root = newNode();
  const add = (key: string, command: Subcommand) => {
    for (const spelling of key.split(',')) {
      const words = nameList(spelling);
      const path = words.filter((word) => !word.startsWith('[')).map((word) => word.replace(/\|.*/, ''));
      for (const node of words.reduce(addWord, [root])) Object.assign(node, { path, command });
    }
  };
  add(`help, version${table.readOnly ? `, ${table.readOnly}` : ''}`, READ_ONLY);
  for (const [key, command] of Object.entries({ ...table.commands, '': table.default })) {
    if (command) add(key, typeof command === 'function' ? { inspect: command } : command);
  }
  if (table.globals) readersOf({ ...table, options: `${table.options ?? ''} ${table.globals}` }, root);
  return root;
}

function addWord(parents: Node[], word: string): Node[] {
  const children = parents.flatMap((parent) =>
    word
      .replace(/[[\]]/g, '')
      .split('|')
      .map((name) => {
        const child = parent.children.get(name) ?? { ...newNode(), path: [...parent.path, name] };
        parent.children.set(name, child);
        return child;
      }),
  );
  return word.startsWith('[') ? [...parents, ...children] : children;
}
