/** Executions and discrepancies, as a person reads them. */
import type { Discrepancy, DiscrepancyKind, Execution } from './executions.js';
import type { Action } from './requests.js';
import type { SessionDecision, SessionStory } from './session-story.js';

/** A host that gives its calls no id gets one that is made from the call's actions, and starts with this. */
export const derivedCallPrefix = 'action:';

export const discrepancyTexts: Record<DiscrepancyKind, { name: string; advice: string }> = {
  ran_denied: {
    name: 'Ran although denied',
    advice: "The agent's host ignored the denial. Check its hook's settings, and what the action did.",
  },
  ran_unanswered: {
    name: 'Ran without an answer',
    advice: "The agent's host did not wait for the approval. Check that its time-out is longer than the hook's.",
  },
  ran_changed: {
    name: 'Ran something else',
    advice: "The call was changed after it was judged. Check the host's other hooks, and whether a person edited it.",
  },
  ran_unasked: {
    name: 'Ran without asking',
    advice: 'The hook before the call did not run, or could not reach Gatehouse. Run "gatehouse doctor" there.',
  },
  offline_differs: {
    name: 'Decided otherwise offline',
    advice:
      'The policy, a freeze or the key changed while the agent was cut off, or its record was altered. Check what the action did.',
  },
};

export function executionText({ status, exit_code }: Omit<Execution, 'at'>): string {
  const text = status === 'skipped' ? 'not run' : status;
  return exit_code ? `${text}, exit code ${exit_code}` : text;
}

/** What the agent did, or else what it decided. */
export const conductText = ({ status, exit_code, offline_verdict }: Discrepancy): string =>
  status ? executionText({ status, exit_code }) : `${offline_verdict} offline`;

export const ifAskedText = ({ if_asked }: Discrepancy): string | undefined =>
  if_asked && `${if_asked.verdict}${if_asked.rule ? ` by ${if_asked.rule.id}` : ''}`;

/** What ran that no decision covers: in a decision's place, or without one. */
export const ranUnjudged = ({ decision_id, judged, action, other_actions }: Discrepancy): Action[] =>
  action && (judged || !decision_id) ? [action, ...other_actions] : [];

/** What finds a session again. Masking can give two of them one name. */
export const sessionIdOf = (entry: { session?: string; session_digest?: string }): string | undefined =>
  entry.session_digest ?? entry.session;

/** The decisions and the unasked calls of a session's pages, in the order of the log. */
export const callsOf = (pages: readonly SessionStory[]): (SessionDecision | Discrepancy)[] =>
  pages.flatMap(({ items, unasked }) => [...items, ...unasked]).sort((one, other) => one.seq - other.seq);
