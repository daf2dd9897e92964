/** A makefile's rules and plain variables. Every branch of a conditional is read; includes and pattern rules are not. */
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
const RULE = /^([^\s:=#][^:=#]*)::?(?!=)([^;]*)(?:;(.*))?$/s;
const REFERENCE = /\$(?:\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}|([^]))/g;
const BUILT_IN = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', AR: 'ar', CURDIR: '.', SHELL: 'sh' };
const MOST_REFERENCES = 256;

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
      if (value === undefined || left-- <= 0) return `\${${/^[A-Za-z_]\w*$/.test(name) ? name : 'MAKE_VALUE'}}`;
      spend(value.length);
      return expanded(value);
    });
  return expanded(text);
}

export function readMakefile(text: string): Manifest {
  const variables = new Map(Object.entries(BUILT_IN));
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
    const [, name, operator = '', assigned = ''] = ASSIGNMENT.exec(statement) ?? [];
    const [, targets, prerequisites = '', inline] = (name === undefined && RULE.exec(statement)) || [];
    if (name !== undefined) {
      const value = operator === '!' ? `$(shell ${assigned})` : assigned.trim();
      if (/[:!]/.test(operator) && value.includes('$(shell ')) eager.push({ text: `: ${value}`, line });
      const earlier = variables.get(name);
      if (operator === '+' && earlier) variables.set(name, `${earlier} ${value}`);
      else if (operator !== '?' || earlier === undefined || name in BUILT_IN) variables.set(name, value);
    } else if (targets !== undefined) {
      current = { prerequisites, recipe: inline ? [{ text: inline, line }] : [] };
      for (const target of nameList(expand(targets, variables)))
        if (rules.get(target)?.push(current) === undefined) rules.set(target, [current]);
    }
  }

  const goals = [...rules.keys()].filter((name) => !/^\.[A-Z]|%/.test(name));
  return {
    names: ['', ...goals],
    piecesOf(name, args) {
      const given = args.map((word) => word.text.split(/=(.*)/s, 2) as [string, string]);
      const inForce = new Map([...variables, ...given]);
      const asShell = (target: string) => (each: Line) => ({
        text: expand(each.text, inForce, target).replace(/^[\s@+-]+/, ''),
        line: each.line,
      });
      const reached = new Set([name || (variables.get('.DEFAULT_GOAL') ?? goals[0] ?? '')]);
      const pieces: Line[][] = [];
      for (const target of reached) {
        for (const { prerequisites, recipe } of rules.get(target) ?? []) {
          for (const each of nameList(expand(prerequisites, inForce))) reached.add(each);
          pieces.push(recipe.map(asShell(target)));
        }
      }
      return [...eager.map(asShell('')), ...pieces.reverse().flat()];
    },
  };
}
