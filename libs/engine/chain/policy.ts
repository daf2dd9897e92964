/** A policy made ready to run: its patterns are compiled once, and shared by every evaluation. */
import { prepareGuards, type Guards } from '../guards/index.js';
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

const compile = <T>(entries: readonly Sourced<string>[], Kind: new (text: string) => T): Compiled<T>[] =>
  entries.map((entry) => ({ ...entry, compiled: new Kind(entry.value) }));

export const preparePolicy = (spec: PolicySpec): Policy => ({
  spec,
  guards: prepareGuards(spec.guards),
  deny: compile(spec.approvals.deny, CommandPattern),
  ask: compile(spec.approvals.ask, CommandPattern),
  allowlist: compile(spec.approvals.allowlist, AllowlistEntry),
});
