/** The engine's work as functions of plain data, so that they can run on the event loop or in a thread alike. */
import { hash } from 'node:crypto';
import {
  maxJsonValues,
  parseRequestJson,
  RedactionRequest,
  validated,
  type EvaluationRequest,
  type Finding,
  type Trace,
} from '#contract';
import { decide, redaction, within, type Facts, type Grantable, type Outcome, type Policy } from '#engine';

export interface Case {
  readonly request: EvaluationRequest;
  readonly facts: Omit<Facts, 'grantFor'>;
  /** Grant ids, by `grantKey`. */
  readonly grants?: ReadonlyMap<string, string>;
  readonly traced: boolean;
}

export interface Judged extends Omit<Outcome, 'trace'> {
  readonly trace?: Trace;
  /** The findings that a grant could have cleared. */
  readonly grantable: readonly { readonly grantable: Grantable; readonly finding: Finding }[];
}

export const grantKey = ({ rule, subject }: Grantable, { source, pattern }: Finding): string =>
  JSON.stringify([rule, subject, source, pattern]);

/** A subject can be as long as its command, and only its identity matters from here on. */
const digested = (grantable: Grantable): Grantable => ({ ...grantable, subject: hash('sha256', grantable.subject) });

function judge(policy: Policy, { request, facts, grants, traced }: Case): Judged {
  const { frozen, paired, unattendedKey } = facts;
  const wanted: Judged['grantable'][number][] = [];
  const grantFor = (raw: Grantable, finding: Finding) => {
    const grantable = digested(raw);
    wanted.push({ grantable, finding });
    return grants?.get(grantKey(grantable, finding));
  };
  const outcome = decide(policy, request, { frozen, paired, unattendedKey, grantFor });
  const open = outcome.open.map(({ finding, grantable, extent, invocation }) => ({
    finding,
    extent,
    invocation,
    grantable: grantable && digested(grantable),
  }));
  const { verdict, rule, reason, findings, step, request: masked, lossy, fault } = outcome;
  const trace = traced ? outcome.trace() : undefined;
  return { verdict, rule, reason, findings, step, request: masked, lossy, fault, open, trace, grantable: wanted };
}

/** From a request's JSON to its answer's, so that a large value is never built on the event loop or copied to it. */
function redact({ guards }: Policy, json: string): string {
  const { value } = validated(RedactionRequest, parseRequestJson(json, maxJsonValues.redaction));
  return JSON.stringify(redaction(guards, value));
}

interface Signatures {
  judge: [Case, Judged];
  redact: [string, string];
}

export type TaskName = keyof Signatures;
export type Input<Name extends TaskName> = Signatures[Name][0];
export type Output<Name extends TaskName> = Signatures[Name][1];

const tasks: { [Name in TaskName]: (policy: Policy, input: Input<Name>) => Output<Name> } = { judge, redact };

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
