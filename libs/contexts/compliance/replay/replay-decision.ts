/** Decides one recorded decision again, and says what keeps it from being a match. */
import type { Note } from '#contract';
import { efforts, engineVersion, isScriptTopic, mayChange, showsMasking, type Facts, type Outcome } from '#engine';
import { contentHits, decideAgain, mayHandToHost, mayLackContent, type PastDecision } from '#policy';
import { differenceOf, isCutShort, isTooLoose, leavesSameNotes } from './compare.js';
import { isFailure } from './consistency.js';
import type { PolicyInForce } from './history/policies.js';
import type { Sessions } from './history/sessions.js';
import type { Objection, Result } from './result.js';
import type { DecisionEvent } from './schemas.js';

/** How much earlier than its commit a request may have been judged, before that needs a second look. */
const inFlightMs = 60_000;
/** In characters. No shorter action nests deeply enough to exhaust a stack. */
const shortestOverflow = 200;

class TooLong extends Error {}

const objection = (kind: Objection['kind'], { verdict, rule }: Outcome, detail?: string): Objection => ({
  kind,
  detail,
  replayed: { verdict, rule },
});

const positionsOf = (notes: readonly Note[]): string =>
  notes
    .map(({ topic, seq }) => `${topic} ${seq}`)
    .sort()
    .join();

function reversed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([name, item]) => [name, reversed(item)])
      .reverse(),
  );
}

export function replayDecision(event: DecisionEvent, inForce: PolicyInForce, sessions: Sessions): Result {
  try {
    return new DecisionReplay(event, inForce, sessions).run();
  } catch (error) {
    if (error instanceof TooLong) return { kind: 'engine_limit', detail: 'It takes too long to judge.' };
    throw error;
  }
}

class DecisionReplay {
  private readonly record;
  private readonly past: PastDecision;

  constructor(
    private readonly event: DecisionEvent,
    private readonly inForce: PolicyInForce,
    private readonly sessions: Sessions,
  ) {
    this.record = event.data;
    this.past = { ...event.data, envelope: { agent: event.actor.id, at: event.at } };
  }

  run(): Result {
    const { record, past } = this;
    if (record.engine_version !== engineVersion)
      return objection('engine_version', this.withRecordedFindings(), `Engine ${record.engine_version} decided it.`);
    if (record.lossy) return this.ofLossy();

    // A script that the command writes or the session remembers is found again, so none of its findings is taken on trust.
    const outcome = this.decide({ scriptFindings: undefined });
    const difference = differenceOf(record, outcome);
    if (difference) return this.explain(difference, outcome);
    if (past.findings.some(({ file }) => file) && !outcome.findings.some(({ file }) => file))
      return this.explain('The verdict stands, but not its findings in scripts.', outcome);
    if (record.handed_to_host && !mayHandToHost(this.inForce.settings, outcome) && !outcome.readsFiles)
      return objection('differs', outcome, 'It was handed to the host, which its policy does not allow.');
    if (leavesSameNotes(record, outcome))
      return this.secondLook(outcome) ?? { kind: 'match', runsScript: outcome.readsFiles === true };
    return outcome.readsFiles
      ? objection('content_not_kept', outcome, 'What its session remembers of it came from a script.')
      : objection('unconfirmed', outcome, 'The verdict stands, but not the notes that it left for its session.');
  }

  private ofLossy(): Objection {
    const { record, past } = this;
    const outcome = this.withRecordedFindings();
    const { action } = record.request;
    // Where masking itself fails, an empty command is stored.
    if (isFailure(record) || (action.kind === 'command' && action.command === '' && record.verdict === 'deny'))
      return objection('engine_limit', outcome, 'The engine failed on it at the time.');
    if (showsMasking(record.request, this.inForce.policy.spec.guards.redaction)) return objection('masked', outcome);
    if (mayLackContent(past)) return this.withoutContent(outcome, "A file's content is never stored.");
    return objection('differs', outcome, 'It says that masking changed the action, but nothing in it is masked.');
  }

  /** Looks for anything that the server had and the record lacks. Only without that is a difference held against the log. */
  private explain(difference: string, outcome: Outcome): Objection {
    const { record } = this;
    if (isFailure(record)) return objection('engine_limit', outcome, 'The engine failed on it at the time.');
    if (outcome.fault || this.dependsOnStack(outcome))
      return objection('engine_limit', outcome, 'It is nested so deeply that the result depends on the machine.');
    if (outcome.readsFiles)
      return this.withoutContent(this.withRecordedFindings(), 'It runs a script, whose text is never stored.');
    const scripts = outcome.topics.filter(isScriptTopic);
    if (scripts.length > 0 && (!this.sessions.isWhole || this.sessions.about(this.event, scripts).length > 0))
      return this.withoutContent(outcome, 'It depends on which files its session had written.');
    if (isCutShort(outcome)) return this.withoutContent(outcome, 'It has more findings than a record lists.');
    if (this.dependsOnOrder(outcome))
      return objection('content_not_kept', outcome, "It depends on the order of the tool's arguments.");
    return objection('differs', outcome, difference);
  }

  private withoutContent(outcome: Outcome, detail: string): Objection {
    if (!isTooLoose(this.record, outcome, this.inForce.policy.spec))
      return objection('content_not_kept', outcome, detail);
    const { verdict } = this.record;
    return objection('differs', outcome, `The verdict is ${outcome.verdict}, and no content could make it ${verdict}.`);
  }

  /** The parser gives up when the stack runs out, and reports that as one of its limits. */
  private dependsOnStack({ findings }: Outcome): boolean {
    const { request } = this.record;
    const isLimit = ({ rule }: { rule: string }) => rule === 'opaque.limit';
    const couldNest = JSON.stringify(request.action).length > shortestOverflow;
    return couldNest && this.record.findings.some(isLimit) !== findings.some(isLimit);
  }

  private dependsOnOrder(outcome: Outcome): boolean {
    const { request } = this.past;
    if (request.action.kind !== 'tool') return false;
    const action = { ...request.action, arguments: reversed(request.action.arguments) };
    const other = this.decide({ scriptFindings: undefined }, { ...this.past, request: { ...request, action } });
    return differenceOf({ ...this.record, ...other, notes: undefined }, outcome) !== undefined;
  }

  /**
   * The fence covers neither the clock nor the session, so an honest record can be at odds with the log on these. Where the
   * verdict hangs on that, it is no match, and no proof of a forgery either.
   */
  private secondLook({ verdict, topics }: Outcome): Objection | undefined {
    const { facts, offline } = this.record;
    // It was made long before its commit, with its own machine's notes.
    if (offline) return undefined;
    const now = Date.parse(this.event.at);
    if (facts.at !== undefined && !(Math.abs(now - Date.parse(facts.at)) <= inFlightMs)) {
      const atCommit = this.decide({ scriptFindings: undefined, now });
      if (atCommit.verdict !== verdict)
        return objection('unconfirmed', atCommit, `It holds at ${facts.at}, as it says, but not when it was logged.`);
    }
    const read = topics.filter((topic) => !isScriptTopic(topic));
    if (positionsOf(this.sessions.about(this.event, read)) === positionsOf(facts.memory ?? [])) return undefined;
    const byLog = this.decide({ scriptFindings: undefined, memory: [] }, this.past, () => true);
    if (byLog.verdict === verdict) return undefined;
    return objection(
      'unconfirmed',
      byLog,
      "It holds with the notes that it names, but not with its session's in the export.",
    );
  }

  /** The nearest that can be had: what was found in the content that is gone is taken from the record. */
  private withRecordedFindings(): Outcome {
    const { scanning } = this.inForce.policy.spec.guards;
    return this.decide({ contentHits: contentHits(this.past.findings, scanning, scanning).certain });
  }

  /** A record leaves out the notes on scripts. They are taken from the log, round by round as the server fetched them. */
  private decide(instead: Facts, past = this.past, isFromLog = isScriptTopic): Outcome {
    let memory = past.request.session === undefined ? undefined : (instead.memory ?? past.facts.memory ?? []);
    const fetched = new Set<string>();
    for (;;) {
      const outcome = decideAgain(this.inForce.policy, past, efforts.utmost, { ...instead, memory });
      if (!outcome) throw new TooLong();
      const wanted = outcome.topics.filter((topic) => isFromLog(topic) && !fetched.has(topic));
      for (const topic of wanted) fetched.add(topic);
      const notes = this.sessions.about(this.event, wanted);
      if (!memory || !mayChange(notes, past.request, outcome)) return outcome;
      memory = [...memory, ...notes];
    }
  }
}
