/** The engine's work as functions of plain data, so that they can run on the event loop or in a thread alike. */
import { hash } from 'node:crypto';
import {
  maxJsonValues,
  parseRequestJson,
  RedactionRequest,
  validated,
  type EvaluationRequest,
  type OfflineDecision,
  type Trace,
} from '#contract';
import {
  decide,
  maskRequest,
  redaction,
  within,
  type Facts,
  type Grantable,
  type GrantCandidate,
  type Outcome,
  type Policy,
} from '#engine';
import { maskedChange, type MaskedChange, type Write } from '../changes/masked-change.js';

export interface DecideInput {
  readonly request: EvaluationRequest;
  readonly facts: Facts;
  readonly traced?: boolean;
}

/** An outcome with its lazy parts worked out, so that it can be sent between threads. */
export interface PlainOutcome extends Omit<Outcome, 'grantCandidates' | 'trace'> {
  readonly grantCandidates: readonly GrantCandidate[];
  readonly trace?: Trace;
}

/** A subject can be as long as its command, and only its identity matters from here on. */
const digested = (grantable: Grantable): Grantable => ({ ...grantable, subject: hash('sha256', grantable.subject) });

function decidePlainly(policy: Policy, { request, facts, traced }: DecideInput): PlainOutcome {
  const outcome = decide(policy, request, facts);
  return {
    ...outcome,
    open: outcome.open.map(({ finding, grantable, extent, invocation }) => ({
      finding,
      extent,
      invocation,
      grantable: grantable && digested(grantable),
    })),
    grantCandidates: outcome.grantCandidates().map(({ finding, position, grantable }) => ({
      finding,
      position,
      grantable: digested(grantable),
    })),
    trace: traced ? outcome.trace() : undefined,
  };
}

/** From a request's JSON to its answer's, so that a large value is never built on the event loop or copied to it. */
function redact({ guards }: Policy, json: string): string {
  const { value } = validated(RedactionRequest, parseRequestJson(json, maxJsonValues.redaction));
  return JSON.stringify(redaction(guards, value));
}

/** The fields of a decision that quote its action. */
const quoting = new Set(['reason', 'advice', 'text', 'file', 'path', 'from', 'name', 'topic']);

/** An agent masks by the policy of its bundle, which may have lacked a pattern, and nobody has seen it do so. */
function maskAgain({ guards }: Policy, { request: sent, ...rest }: OfflineDecision): OfflineDecision {
  const { request, lossy } = maskRequest(guards, sent);
  const masked: typeof rest = JSON.parse(JSON.stringify(rest), (name, value) =>
    typeof value === 'string' && quoting.has(name) ? guards.masker.mask(value) : value,
  );
  return { ...masked, request, lossy: lossy || rest.lossy };
}

interface Signatures {
  decide: [DecideInput, PlainOutcome];
  redact: [string, string];
  maskAgain: [OfflineDecision, OfflineDecision];
  change: [Write, MaskedChange | undefined];
}

export type TaskName = keyof Signatures;
export type Input<Name extends TaskName> = Signatures[Name][0];
export type Output<Name extends TaskName> = Signatures[Name][1];

const tasks: { [Name in TaskName]: (policy: Policy, input: Input<Name>) => Output<Name> } = {
  decide: decidePlainly,
  redact,
  maskAgain,
  change: maskedChange,
};

export interface Timed<Result> {
  readonly output: Result;
  /** Milliseconds of work, without the wait. */
  readonly took: number;
}

/** Undefined if the task takes more than `effort`. */
export function attempt<Name extends TaskName>(
  policy: Policy,
  name: Name,
  input: Input<Name>,
  effort: number,
): Timed<Output<Name>> | undefined {
  const started = performance.now();
  return within(effort, () => ({ output: tasks[name](policy, input), took: performance.now() - started }));
}
