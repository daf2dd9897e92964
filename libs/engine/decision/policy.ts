/** A policy made ready to run: its patterns are compiled once, and shared by every evaluation. */
import { compiledOnce } from '../compiled-once.js';
import { prepareGuards, type Guards } from '../guards/index.js';
import { pathMatcher } from '../guards/paths/path-glob.js';
import { compileRegex } from '../guards/regex.js';
import { toolMatcher } from '../guards/tool-calls.js';
import type { PolicySpec, Sourced } from '../policy-spec.js';
import { AllowlistEntry } from './allowlist-entry.js';
import { CommandPattern } from './command-pattern.js';

export interface Compiled<T> extends Sourced<string> {
  readonly compiled: T;
}

export interface Policy {
  readonly spec: PolicySpec;
  readonly guards: Guards;
  readonly deny: readonly Compiled<CommandPattern>[];
  readonly ask: readonly Compiled<CommandPattern>[];
  readonly allowlist: readonly Compiled<AllowlistEntry>[];
}

const commandPattern = compiledOnce((text) => new CommandPattern(text));
const allowlistEntry = compiledOnce((text) => new AllowlistEntry(text));

const compileAll = <T>(entries: readonly Sourced<string>[], compile: (text: string) => T): Compiled<T>[] =>
  entries.map(({ value, source }) => ({ value, source, compiled: compile(value) }));

export const preparePolicy = (spec: PolicySpec): Policy => ({
  spec,
  guards: prepareGuards(spec.guards),
  deny: compileAll(spec.approvals.deny, commandPattern),
  ask: compileAll(spec.approvals.ask, commandPattern),
  allowlist: compileAll(spec.approvals.allowlist, allowlistEntry),
});

const valuesOf = (...lists: (readonly Sourced<string>[])[]): string[] => lists.flat().map(({ value }) => value);

/** `preparePolicy` a pattern at a time, so that a server can answer others in between. */
export function* preparationSteps(spec: PolicySpec): Generator<void, Policy> {
  const { deny, ask, allowlist } = spec.approvals;
  const { paths, tools, redaction, scanning } = spec.guards;
  const kinds: [compile: (text: string) => object, texts: string[]][] = [
    [commandPattern, valuesOf(deny, ask)],
    [allowlistEntry, valuesOf(allowlist)],
    [pathMatcher, [...valuesOf(paths.deny, paths.ask), ...scanning.rules.flatMap((rule) => rule.paths)]],
    [toolMatcher, valuesOf(tools.deny, tools.ask)],
    [compileRegex, [...redaction.patterns, ...scanning.rules].map(({ pattern }) => pattern)],
  ];
  // Held until the policy holds them, or they could be collected and compiled again all at once.
  const held: object[] = [];
  for (const [compile, texts] of kinds) {
    for (const text of texts) {
      held.push(compile(text));
      yield;
    }
  }
  const policy = preparePolicy(spec);
  held.length = 0;
  return policy;
}
