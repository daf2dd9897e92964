/** Finds an allow rule that a policy accepts, but that names something which no rule can allow. */
import type { Action } from '#contract';
import { decide, defaultPolicySpec, preparePolicy, type MatchSpec, type Policy } from '#engine';

let builtin: Policy | undefined;

function samplesOf({ command = [], path = [], operation }: MatchSpec): Action[] {
  const written = operation?.includes('write') ? path : [];
  return [
    ...command.map((glob) => ({ kind: 'command', command: glob }) as const),
    ...written.map((glob) => ({ kind: 'file', operation: 'write', path: glob.replace(/\*+/g, '_') }) as const),
  ];
}

export function unclearableIn(match: MatchSpec): string | undefined {
  const policy = (builtin ??= preparePolicy(defaultPolicySpec));
  const found = samplesOf(match)
    .flatMap((action) => decide(policy, { action }).findings)
    .find(({ category }) => category === 'hardline' || category === 'instructions');
  return found && `what falls under ${found.rule} still gets ${found.verdict}, as no rule can allow that`;
}
