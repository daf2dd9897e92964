/** What `decide` is given beside the request, and what it gives back. */
import type { DecisionStep, DecisionRequest, Extent, Finding, Judgement, Trace } from '#contract';
import type { Hit } from './rule.js';

/** What a grant would have to cover. `subject` is raw text: hash it, never store it. */
export interface Grantable {
  readonly rule: string;
  /** The exact invocation with its variables, redirects, input and directory; or the path, URL or tool call. */
  readonly subject: string;
  /** It covers the whole action, and not one invocation in it. */
  readonly whole: boolean;
}

export interface Facts {
  readonly frozen?: boolean;
  /** The key is marked unattended, so `unattended_mode: approve` counts. */
  readonly unattendedKey?: boolean;
  /** The sender of a `message` action has been paired. */
  readonly paired?: boolean;
  /** For the replay of a `file` action, whose content was not kept: what the scan finds in it. */
  readonly contentHits?: readonly Hit[];
  /** The id of a grant in force that covers this finding. A look-up in values already loaded. */
  readonly grantFor?: (grantable: Grantable, finding: Finding) => string | undefined;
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
  /** The step of the chain that decided. */
  readonly step: DecisionStep;
  /** The request as it may be stored: secrets masked, file content left out. */
  readonly request: DecisionRequest;
  /** Masking or the omission of content has changed the action, so a replay may differ. */
  readonly lossy: boolean;
  /** Empty unless the verdict is `ask`. */
  readonly open: readonly OpenFinding[];
  /** Where the engine itself went wrong, if it did: an exception's kind and stack. It holds nothing of the action. */
  readonly fault?: string;
  /** Built on demand: a live decision does not need it. */
  trace(): Trace;
}
