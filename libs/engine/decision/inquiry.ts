/** One request under one policy: what is the same for the action and for each script that it runs or writes. */
import type { Activity, EvaluationRequest } from '#contract';
import { isGuess } from '../command/guesses/rule.js';
import type { Invocation } from '../command/invocation.js';
import type { Facts } from '../facts.js';
import type { Guarded } from '../guards/actions.js';
import { rules as guardRules } from '../guards/rules.js';
import { isMove, Moves } from '../own-work/moves.js';
import { Place } from '../own-work/places.js';
import type { Hit } from '../rule.js';
import { Situation } from '../rules/situation.js';
import { Subjects } from '../rules/subjects.js';
import { Scripts } from '../scripts/scripts.js';
import { Memory } from '../session/memory.js';
import { isMonitored } from './enforcement.js';
import { holdsIn, withOwnWork, withRemoteShutdown } from './in-place.js';
import { policyHits } from './policy-hits.js';
import type { Policy } from './policy.js';
import { withoutRepeats, type ReadCommand } from './read-command.js';
import { stepRules } from './rules.js';

const LISTED = [stepRules.ask, guardRules.toolAsk];

export interface Judged {
  /** The built-in ones first. */
  readonly hits: readonly Hit[];
  /** Made on demand: under a policy with no rules of its own, nothing needs them. */
  readonly subjects: () => Subjects;
}

export class Inquiry {
  readonly memory: Memory;
  readonly scripts: Scripts;
  private where: Place | undefined;
  private moved: Moves | undefined;

  constructor(
    readonly policy: Policy,
    readonly request: EvaluationRequest,
    readonly facts: Facts,
  ) {
    this.memory = new Memory(request.memory ?? facts.memory);
    this.scripts = new Scripts(policy, request, this.memory);
  }

  /** The session's and the action's own. */
  get moves(): Moves {
    if (this.moved) return this.moved;
    const moves = (this.moved = new Moves());
    for (const each of [...this.memory.folders.activities, ...this.scripts.activities])
      if (isMove(each)) moves.add(each);
    return moves;
  }

  get outbound(): readonly Invocation[] {
    return this.scripts.outbound;
  }

  get place(): Place {
    return (this.where ??= new Place(this.request));
  }

  counts(hit: Hit): boolean {
    return holdsIn(() => this.place, hit);
  }

  /** `guarded` is what the guards found outside any command, and `own` the losses that are the agent's own work. */
  judge(guarded: Guarded, read: readonly ReadCommand[], own: ReadonlySet<Activity>): Judged {
    const { policy, request } = this;
    const outside = { resources: guarded.resources, hits: this.standing(guarded.hits, own) };
    const commands = read.map((command) => (command.hits.length === 0 ? command : this.inPlace(command, own)));
    let divided: Subjects | undefined;
    const subjects = () =>
      (divided ??= new Subjects(new Situation(this, commands), outside, commands, policy.namesFiles));
    const builtin = [...outside.hits];
    for (const { hits } of commands) for (const hit of withoutRepeats(hits)) builtin.push(hit);
    const stopped = policyHits(policy, request, commands, subjects);
    if (stopped.length === 0) return { hits: builtin, subjects };
    // Where one of the policy's lists names the command or tool, there is nothing left to guess.
    const isListed = (guess: Hit) =>
      stopped.some(
        (hit) => LISTED.includes(hit.rule) && hit.invocation === guess.invocation && !isMonitored(policy.spec, hit),
      );
    const known = builtin.filter((hit) => !isGuess(hit.rule) || !isListed(hit));
    return { hits: [...known, ...stopped], subjects };
  }

  private standing(hits: readonly Hit[], own: ReadonlySet<Activity>): Hit[] {
    return hits.filter((hit) => this.counts(hit)).map((hit) => withOwnWork(hit, own));
  }

  private inPlace(command: ReadCommand, own: ReadonlySet<Activity>): ReadCommand {
    const hits = this.standing(command.hits, own);
    const asks = this.policy.spec.clearsOwnWork;
    return { ...command, hits: asks ? hits.map((hit) => withRemoteShutdown(hit, command.analysis)) : hits };
  }
}
