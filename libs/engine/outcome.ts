/** What `decide` gives back. */
import type { DecisionStep, DecisionRequest, Demand, Extent, Finding, Judgement, Note, Review, Trace } from '#contract';

/** What a grant would have to cover. `subject` is raw text: hash it, never store it. */
export interface Grantable {
  readonly rule: string;
  /** The exact invocation with its variables, redirects, input and directory; or the path, URL or tool call. */
  readonly subject: string;
  /** `Rule.definition`, to which a grant for the whole rule is bound. */
  readonly definition?: string;
  /** It covers the whole action, and not one invocation in it. */
  readonly whole: boolean;
}

/** A finding that a grant could clear. */
export interface GrantCandidate {
  readonly finding: Finding;
  /** For `Grant.position`. */
  readonly position: number;
  readonly grantable: Grantable;
}

/** A finding that nothing has cleared, and that a person would be asked about. */
export interface OpenFinding {
  readonly finding: Finding;
  /** Absent when no grant may cover it. */
  readonly grantable?: Grantable;
  /** Where and how that grant would apply. */
  readonly extent?: Extent;
  /** The masked invocation as an allowlist entry would have to spell it; absent when no entry could clear it. */
  readonly invocation?: readonly string[];
}

/** Every text in an outcome is masked, except `Grantable.subject`. */
export interface Outcome extends Judgement {
  /** The step that decided, or `model` if a rating cleared what a person would have been asked about. */
  readonly step: DecisionStep | 'model';
  /** The request as it may be stored: secrets masked, file content left out. */
  readonly request: DecisionRequest;
  /** Masking or the omission of content has changed the action, so a replay may differ. */
  readonly lossy: boolean;
  /** Empty unless the verdict is `ask`. */
  readonly open: readonly OpenFinding[];
  /** The `approval` of each rule that asks. */
  readonly demands?: Demand[];
  /** Whether those rules let the host ask instead. Undefined leaves that to `approvals.host_ask`. */
  readonly hostAsk?: boolean;
  /** A model may settle this `ask`. If there is one, have it rate `open`, and decide again with `Facts.rating`. */
  readonly needsRating?: true;
  /** The model's rating, if one counted. */
  readonly review?: Review;
  /** Where the engine itself went wrong, if it did: an exception's kind and stack. It holds nothing of the action. */
  readonly fault?: string;
  /** It runs a script whose text is not in the action, so `files` can matter. A record does not keep those. */
  readonly readsFiles?: true;
  /** The topics of the session's memory that were read. If it has notes on them, decide again with `Facts.memory`. */
  readonly topics: readonly string[];
  /** What the session is to remember: of a denial that it was one, and of anything else what it does once it has run. */
  readonly notes: readonly Note[];
  /** If grants cover any of these, decide again with them as `Facts.grants`. */
  grantCandidates(): GrantCandidate[];
  /** Built on demand: a live decision does not need it. */
  trace(): Trace;
}
