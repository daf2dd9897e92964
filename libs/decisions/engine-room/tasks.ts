/** The engine's work as functions of plain data, so that they can run on the event loop or in a thread alike. */
import { hash } from 'node:crypto';
import type { EvaluationRequest, Finding, Redaction, Trace } from '#contract';
import { evaluate, redaction, type Facts, type Grantable, type Outcome, type Policy } from '#engine';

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

function judge(policy: Policy, { request, facts, grants, traced }: Case, effort?: number): Judged {
  const { frozen, paired, unattendedKey } = facts;
  const wanted: Judged['grantable'][number][] = [];
  const grantFor = (raw: Grantable, finding: Finding) => {
    const grantable = digested(raw);
    wanted.push({ grantable, finding });
    return grants?.get(grantKey(grantable, finding));
  };
  const outcome = evaluate(policy, request, { frozen, paired, unattendedKey, grantFor }, effort);
  const open = outcome.open.map(({ finding, grantable, invocation }) => ({
    finding,
    invocation,
    grantable: grantable && digested(grantable),
  }));
  const { verdict, rule, reason, findings, step, request: masked, lossy } = outcome;
  const trace = traced ? outcome.trace() : undefined;
  return { verdict, rule, reason, findings, step, request: masked, lossy, open, trace, grantable: wanted };
}

interface Signatures {
  judge: [Case, Judged];
  redact: [unknown, Redaction];
}

export type TaskName = keyof Signatures;
export type Input<Name extends TaskName> = Signatures[Name][0];
export type Output<Name extends TaskName> = Signatures[Name][1];

export const tasks: { [Name in TaskName]: (policy: Policy, input: Input<Name>, effort?: number) => Output<Name> } = {
  judge,
  redact: ({ guards }, value) => redaction(guards, value),
};
