/** Replays a log from its events alone: it follows what was in force, and decides each decision again. */
import type { LogEvent } from '#contract';
import { engineVersion } from '#engine';
import { inconsistencyOf } from './consistency.js';
import { History } from './history/history.js';
import { replayDecision } from './replay-decision.js';
import { ReplayTally, type ReplayReport } from './report.js';
import { differs, gravest, type Objection, type Result } from './result.js';
import { readableVersion, readEvent, type DecisionEvent } from './schemas.js';

const unreadable = ({ seq, type, version }: LogEvent): Objection => ({
  kind: 'unreadable',
  detail: `Event ${seq} (${type}, version ${version}) is not of a form that this Gatehouse knows.`,
});

/** This engine writes no record that it cannot read. */
function misshapen(stored: LogEvent): Objection {
  const claimsThisEngine = Reflect.get(Object(stored.data), 'engine_version') === engineVersion;
  return stored.version === readableVersion && claimsThisEngine
    ? differs('It names this engine, but is not of the form that this engine writes.')
    : unreadable(stored);
}

export class Replay {
  private readonly tally;
  private history: History | undefined;
  private fromStart = true;
  private lastAt = '';
  /** After an event that cannot be read, what was in force is no longer known. */
  private lost: Objection | undefined;

  constructor(examples: number) {
    this.tally = new ReplayTally(examples);
  }

  /** Takes the events of a verified chain, in order. */
  read(stored: LogEvent): void {
    if (!this.history) this.fromStart = stored.seq === 1;
    const history = (this.history ??= new History(stored.seq));
    const event = readEvent(stored);
    if (typeof event === 'object') {
      if (event.type === 'decision.made') this.tally.add(stored, this.judge(event, history), event.data);
      history.apply(event);
    } else if (stored.type === 'decision.made') {
      this.tally.add(stored, event ? misshapen(stored) : { kind: 'erased' });
      history.sessions.lose(stored.seq);
    } else if (event) {
      this.lost ??= unreadable(stored);
    }
    this.lastAt = stored.at;
  }

  finish(): ReplayReport {
    this.history?.policies.close();
    return this.tally.result(this.fromStart);
  }

  private judge(decision: DecisionEvent, history: History): Result {
    if (this.lost) return inconsistencyOf(decision.data) ?? this.lost;
    const inForce = history.policies.of(decision);
    const replayed = 'kind' in inForce ? inForce : replayDecision(decision, inForce, history.sessions);
    const logged = history.check(decision, decision.at > this.lastAt);
    // What the log contradicts names the cause best. A doubt that it raises counts only against what would be a match.
    if (logged?.kind === 'differs') return logged;
    return (
      gravest([replayed.kind === 'match' ? undefined : replayed, inconsistencyOf(decision.data), logged]) ?? replayed
    );
  }
}
