/** A makefile's rules and plain variables. Includes and pattern rules are not read. */
import { spend } from '../../effort.js';
import { nameList } from '../name-lists.js';
import type { Manifest } from './manifest.js';

interface Line {
  readonly text: string;
  readonly line: number;
}

interface Rule {
  readonly prerequisites: string;
  readonly recipe: Line[];
}

const ASSIGNMENT = /^\s*(?:(?:export|override)\s+)?([\w.-]+)\s*(:{1,3}|[?+!])?=\s*(.*)$/s;
const FOR_TARGET = /^[^\s:=][^:=]*:\s*(?=(?:export\s+)?[\w.-]+\s*[:?+]?=)/;
const RULE = /^([^\s:=#][^:=#]*)::?(?!=)([^;]*)(?:;(.*))?$/s;
const REFERENCE = /\$(?:\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}|([^]))/g;
const BUILT_IN = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', AR: 'ar', CURDIR: '.', SHELL: 'sh' };
const MOST_REFERENCES = 256;
/** Characters, of one variable's value and of all that a target runs. */
const LONGEST_VALUE = 4096;
const LONGEST_RUN = 256 * 1024;
const UNREAD = '${MAKE_VALUE}';

/** A backslash joins a line to the next. */
function logicalLines(text: string): Line[] {
  let line = 1;
  return text
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .split(/(?<!\\)\n/)
    .map((each) => {
      const first = line;
      line += each.split('\n').length;
      return { text: each, line: first };
    });
}

/** What is not known becomes a variable of the shell's, which is not known either. */
function expand(text: string, variables: ReadonlyMap<string, string>, target = ''): string {
  let left = MOST_REFERENCES;
  const expanded = (part: string): string =>
    part.replace(REFERENCE, (_, round?: string, curly?: string, single?: string) => {
      const name = round ?? curly ?? single ?? '';
      if (name === '$' || name === '@') return name === '$' ? '$' : target;
      const value = name.startsWith('shell ') ? `$$(${name.slice('shell '.length)})` : variables.get(name);
      if (value === undefined || value.length > LONGEST_VALUE || left-- <= 0)
        return /^[A-Za-z_]\w*$/.test(name) ? `\${${name}}` : UNREAD;
      spend(value.length);
      return expanded(value);
    });
  return expanded(text);
}

export function readMakefile(text: string): Manifest {
  const variables = new Map(Object.entries(BUILT_IN));
  /** A variable that is set twice, as in the branches of a conditional, may keep its first value. */
  const firstValues = new Map<string, string>();
  const rules = new Map<string, Rule[]>();
  /** `:=` and `!=` run their commands while the file is read, whatever the target. */
  const eager: Line[] = [];
  let current: Rule | undefined;

  for (const { text: written, line } of logicalLines(text)) {
    if (written.startsWith('\t') && current) {
      current.recipe.push({ text: written, line });
      continue;
    }
    const statement = written.replaceAll('\\\n', ' ').replace(/(?<!\\)#.*/s, '');
    const [, name, operator = '', assigned = ''] = ASSIGNMENT.exec(statement.replace(FOR_TARGET, '')) ?? [];
    const [, targets, prerequisites = '', inline] = (name === undefined && RULE.exec(statement)) || [];
    if (name !== undefined) {
      const value = operator === '!' ? `$(shell ${assigned})` : assigned.trim();
      if (/[:!]/.test(operator) && value.includes('$(shell ')) eager.push({ text: `: ${value}`, line });
      const earlier = variables.get(name);
      if (operator !== '+' && !firstValues.has(name)) firstValues.set(name, value);
      if (operator === '+' && earlier) variables.set(name, `${earlier} ${value}`);
      else if (operator !== '?' || earlier === undefined || name in BUILT_IN) variables.set(name, value);
    } else if (targets !== undefined) {
      current = { prerequisites, recipe: inline ? [{ text: inline, line }] : [] };
      for (const target of nameList(expand(targets, variables)))
        if (rules.get(target)?.push(current) === undefined) rules.set(target, [current]);
    }
  }

  const goals = [...rules.keys()].filter((name) => !/^\.[A-Z]|%/.test(name));

  function piecesWith(name: string, inForce: ReadonlyMap<string, string>): Line[] {
    let room = LONGEST_RUN;
    const asShell = (target: string) => (each: Line) => {
      const text = room < 0 ? UNREAD : expand(each.text, inForce, target).replace(/^[\s@+-]+/, '');
      room -= text.length;
      return { text, line: each.line };
    };
    const reached = new Set([name || (variables.get('.DEFAULT_GOAL') ?? goals[0] ?? '')]);
    const followed = new Set<Rule>();
    const recipes: Line[][] = [];
    for (const target of reached) {
      for (const rule of rules.get(target) ?? []) {
        if (room < 0 || followed.has(rule)) continue;
        followed.add(rule);
        spend(rule.prerequisites.length);
        for (const each of nameList(expand(rule.prerequisites, inForce))) reached.add(each);
        const lines = rule.recipe.map(asShell(target));
        recipes.push(rules.has('.ONESHELL') ? inOneShell(lines) : lines);
      }
    }
    const rest = room < 0 ? [{ text: UNREAD, line: 1 }] : [];
    return [...eager.map(asShell('')), ...recipes.reverse().flat(), ...rest];
  }

  return {
    names: ['', ...goals],
    piecesOf(name, args) {
      const given = args.map((word) => word.text.split(/=(.*)/s, 2) as [string, string]);
      const last = piecesWith(name, new Map([...variables, ...given]));
      const first = piecesWith(name, new Map([...variables, ...firstValues, ...given]));
      return [...last, ...first.filter(({ text }, at) => text !== last[at]?.text)];
    },
  };
}

const inOneShell = (lines: readonly Line[]): Line[] =>
  lines.slice(0, 1).map(({ line }) => ({ text: lines.map(({ text }) => text).join('\n'), line }));
