/**
 * Reads the verdict cases. In a `.jsonl` file, a heading says what must happen to the lines under it:
 *
 *     {"expect":"ask","rule":"git.reset-hard"}
 *     "git reset --hard"
 *     {"kind":"tool","server":"shell","name":"run","arguments":{"command":"git reset --hard"}}
 *
 * A string is a command, and an object with a `kind` is any other action.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { Shell, type Action } from '#contract';
import { decide, type Outcome } from '#engine';
import { z } from 'zod';
import { compilePolicy } from '../../libs/policy/standalone.js';

const Heading = z
  .strictObject({
    expect: z.enum(['allow', 'ask', 'deny']),
    /** The rule that must decide. An `allow` without one must match no rule at all. */
    rule: z.string().optional(),
    /** A category that must be among the findings too. */
    alsoFinds: z.string().optional(),
    /** Why the cases are there, such as `look-alike`. */
    note: z.string().optional(),
    /** Short for a policy that says only this. */
    ruleset: z.literal(2).optional(),
    /** The other fields of each request, such as `context` and `files`. */
    request: z.looseObject({}).optional(),
    shell: Shell.optional(),
    cwd: z.string().optional(),
    /** A policy document and the files that it names; the default policy when absent. */
    policy: z.looseObject({}).optional(),
    files: z.record(z.string(), z.string()).optional(),
    facts: z.looseObject({}).optional(),
  })
  .refine(({ expect, rule }) => expect === 'allow' || rule, 'an "ask" or a "deny" must name the "rule" that decides');

export interface Group extends z.infer<typeof Heading> {
  /** The heading's file and line. */
  readonly place: string;
  readonly actions: Action[];
}

export function parseGroups(file: string, text: string): Group[] {
  const groups: Group[] = [];
  text.split('\n').forEach((line, index) => {
    if (!line.trim()) return;
    const place = `${file}:${index + 1}`;
    const value = JSON.parse(line);
    const group = groups.at(-1);
    if (typeof value === 'string' || 'kind' in value) {
      if (!group) throw new Error(`${place}: a case needs a heading above it`);
      const { shell, cwd } = group;
      group.actions.push(typeof value === 'string' ? { kind: 'command', command: value, shell, cwd } : value);
    } else {
      const { data, error } = Heading.safeParse(value);
      if (error) throw new Error(`${place}: ${z.prettifyError(error)}`);
      groups.push({ ...data, place, actions: [] });
    }
  });
  return groups;
}

const FOLDER = 'test/cases';

/** The groups of these files, named without `.jsonl`, or of every file. */
export const readGroups = (...names: string[]): Group[] =>
  readdirSync(FOLDER)
    .filter((file) => file.endsWith('.jsonl') && (names.length === 0 || names.includes(file.replace('.jsonl', ''))))
    .flatMap((file) => parseGroups(file, readFileSync(`${FOLDER}/${file}`, 'utf8')));

/** The commands that are judged by the default policy alone, for tests and benchmarks that need samples. */
export const readCommands = (...names: string[]) =>
  readGroups(...names)
    .filter(({ policy, facts, ruleset, request }) => !policy && !facts && !ruleset && !request)
    .flatMap(({ actions, shell = 'bash', ...heading }) =>
      actions.flatMap((action) =>
        action.kind === 'command' && action.command ? [{ ...heading, shell, command: action.command }] : [],
      ),
    );

const builtin = { 1: compilePolicy(), 2: compilePolicy('ruleset: 2') };

export function judgeGroup(group: Group): { action: Action; outcome: Outcome }[] {
  const { policy, files, facts, ruleset, request, actions } = group;
  const compiled = policy ? compilePolicy(JSON.stringify({ ruleset, ...policy }), files) : builtin[ruleset ?? 1];
  return actions.map((action) => ({ action, outcome: decide(compiled, { ...request, action }, facts) }));
}
