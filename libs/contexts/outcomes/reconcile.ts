/** Compares what a report says with what the agent was told. */
import type { Action, ApprovalStatus, DiscrepancyKind, ExecutionStatus, Verdict } from '#contract';
import { partsOf } from '#decisions';
import { canonicalJson } from '#platform/hash';

/** A decision on the call, with what has become of it so far. */
export interface Asked {
  readonly seq: number;
  readonly verdict: Verdict;
  /** As it was recorded. */
  readonly action: Action;
  readonly lossy: boolean;
  readonly digests: Readonly<Record<string, string>> | null;
  /** An ask that has none was handed to the host. */
  readonly approval: { readonly status: ApprovalStatus; readonly settled_seq: number | null } | null;
  readonly outcome: { readonly status: ExecutionStatus } | null;
}

export interface Reconciled<Decision> {
  /** Those that the report is about. */
  readonly decisions: readonly Decision[];
  /** One at most, since a call goes wrong as a whole. `unjudged` is what ran and no decision covers. */
  readonly discrepancy?: { kind: DiscrepancyKind; decision?: Decision; unjudged: readonly Action[] };
}

/** Every digest that the text may have been recorded under. */
type Digest = (text: string) => string[];

const hasRun = (outcome: Asked['outcome']): boolean => outcome !== null && outcome.status !== 'skipped';

/** The first report stands, but that something ran counts even after it was said to be skipped. */
export const supersedes = (status: ExecutionStatus, earlier: Asked['outcome']): boolean =>
  earlier === null || (status !== 'skipped' && !hasRun(earlier));

const wasDenied = ({ verdict, approval }: Asked) => verdict === 'deny' || approval?.status === 'denied';

const wasNotApproved = ({ approval }: Asked) => approval !== null && approval.status !== 'approved';

function wasRefusedBefore(earlier: Asked, { seq }: Asked): boolean {
  const refusedAt = earlier.verdict === 'deny' ? earlier.seq : wasNotApproved(earlier) && earlier.approval?.settled_seq;
  return typeof refusedAt === 'number' && refusedAt < seq;
}

/** A call may be asked about again, and a host may use an id twice. The latest answer on each action counts. */
function latestOnEachAction<Decision extends Asked>(newestFirst: readonly Decision[]): Decision[] {
  const latest = new Map<string, Decision>();
  for (const decision of newestFirst) {
    const { action, digests } = decision;
    const identity = canonicalJson({ ...partsOf(action), ...digests });
    if (!latest.has(identity)) latest.set(identity, decision);
  }
  return [...latest.values()];
}

/** Those since the id was last reported on. If there are none, this report repeats that one. */
function ofLatestUse<Decision extends Asked>(newestFirst: readonly Decision[]): Decision[] {
  const end = newestFirst.findIndex(({ outcome }) => (outcome === null) !== (newestFirst[0]?.outcome === null));
  return newestFirst.slice(0, end < 0 ? undefined : end);
}

/** A report that leaves out a tool's arguments says nothing about them. */
function reportedParts(action: Action): [name: string, text: string][] {
  const parts =
    action.kind === 'tool' && action.arguments === undefined ? { subject: partsOf(action).subject } : partsOf(action);
  return Object.entries(parts).flatMap(([name, text]) => (text === undefined ? [] : [[name, text]]));
}

/** Gives, for an action that ran, the decisions that judged it. */
function matcherOf<Decision extends Asked>(newestFirst: readonly Decision[], digest: Digest) {
  const judged = newestFirst.map((decision) => ({ decision, parts: partsOf(decision.action) }));
  const digested = new Set(newestFirst.flatMap(({ digests }) => Object.keys(digests ?? {})));
  return (action: Action): Decision[] => {
    const ran = reportedParts(action).map(([name, text]) => ({
      name,
      text,
      hashes: digested.has(name) ? digest(text) : [],
    }));
    const matches = judged.flatMap(({ decision, parts }) => {
      const { lossy, digests: hidden } = decision;
      // The first release kept nothing to compare with.
      if (lossy && !hidden) return decision;
      const isSame = ran.every(({ name, text, hashes }) =>
        hidden?.[name] ? hashes.includes(hidden[name]) : (parts[name] ?? text) === text,
      );
      return isSame ? decision : [];
    });
    // A report without a folder also fits an earlier attempt that was refused in another.
    return matches.filter((decision) => !wasRefusedBefore(decision, matches[0] ?? decision));
  };
}

export function reconcile<Decision extends Asked>(
  newestFirst: readonly Decision[],
  status: ExecutionStatus,
  actions: readonly Action[],
  digest: Digest,
): Reconciled<Decision> {
  const latest = latestOnEachAction(newestFirst);
  const matches = actions.map(matcherOf(latest, digest));
  const matched = new Set(matches.flat());
  const unjudged = actions.filter((_, at) => matches[at]?.length === 0);
  const decisions = actions.length > 0 && unjudged.length === 0 ? [...matched] : ofLatestUse(latest);
  if (status === 'skipped') return { decisions };

  const found = (kind: DiscrepancyKind, decision?: Decision) =>
    decision && { kind, decision, unjudged: matched.has(decision) && kind !== 'ran_changed' ? [] : unjudged };
  const replaced = unjudged.length > 0 ? (decisions.find((each) => !matched.has(each)) ?? decisions[0]) : undefined;
  const discrepancy =
    decisions.length === 0
      ? ({ kind: 'ran_unasked', unjudged } as const)
      : (found('ran_denied', decisions.find(wasDenied)) ??
        found('ran_unanswered', decisions.find(wasNotApproved)) ??
        found('ran_changed', replaced));
  return { decisions, discrepancy };
}
