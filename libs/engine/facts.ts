/** Everything beside the policy and the request that a verdict depends on. Facts are plain values. */
import type { EnvType, Finding, Labels, Note, Review } from '#contract';
import type { Hit } from './rule.js';

export interface Facts {
  /** The fleet is frozen. */
  readonly frozen?: boolean;
  readonly key?: KeyTerms;
  /** Without it, conditions take the request's own `agent`, `fleet`, `owner` and `labels` as what-ifs. */
  readonly agent?: Agent;
  /** Milliseconds since 1970. Without it or the request's `at`, whatever depends on the time counts as a failed condition. */
  readonly now?: number;
  /** The sender of a `message` action has been paired. */
  readonly paired?: boolean;
  /** The server cannot be reached, so no person can be asked. */
  readonly unanswerable?: boolean;
  /** The grants in force that cover findings of this action. See `Outcome.grantCandidates`. */
  readonly grants?: readonly Grant[];
  /** What the model of `smart` mode made of this action. See `Outcome.needsRating`. */
  readonly rating?: Rating;
  /** What the session's earlier decisions left, oldest first. With it, even if empty, the outcome has `notes`. */
  readonly memory?: readonly Note[];
  /** For a recorded action, whose scripts were not kept: what was found in them. */
  readonly scriptFindings?: readonly Finding[];
  /** For a recorded `file` action, whose content was not kept: what the scan finds in it. */
  readonly contentHits?: readonly Hit[];
}

/** What an admin set on the key that asks. It fills in what the request leaves out, and bounds what it may claim. */
export interface KeyTerms {
  readonly env_type?: EnvType;
  /** `unattended_mode: approve` counts only for such a key. */
  readonly unattended?: boolean;
}

/** Who asks, as an admin has vouched for it. */
export interface Agent {
  readonly name?: string;
  readonly fleet?: string;
  readonly owner?: string;
  /** The key's, with the fleet's over them. */
  readonly labels?: Labels;
}

/** Names a finding by what a decision's record keeps of it. */
export type FindingRef = Pick<Finding, 'rule' | 'text'>;

export interface Grant {
  readonly id: string;
  readonly finding: FindingRef;
  /** Which finding, where several read alike. Without it the grant covers them all. */
  readonly position?: number;
}

export interface Rating {
  readonly review: Review;
  /** What the model was shown. The rating counts for nothing else. */
  readonly findings: readonly FindingRef[];
}

export const isSameFinding = (one: FindingRef, other: FindingRef): boolean =>
  one.rule === other.rule && one.text === other.text;
