/** One request under one policy: what is the same for the action and for each script that it runs or writes. */
import type { Activity, EvaluationRequest } from '#contract';
import type { Facts } from '../facts.js';
import type { Guarded } from '../guards/actions.js';
import { Place } from '../own-work/places.js';
import type { Hit } from '../rule.js';
import { Situation } from '../rules/situation.js';
import { Subjects } from '../rules/subjects.js';
import { Memory } from '../session/memory.js';
import { isWildcardAtHome, withOwnWork, withRemoteShutdown } from './in-place.js';
import { policyHits } from './policy-hits.js';
import type { Policy } from './policy.js';
import { withoutRepeats, type ReadCommand } from './read-command.js';

export interface Judged {
  /** The built-in ones first. */
  readonly hits: readonly Hit[];
  /** Made on demand: under a policy with no rules of its own, nothing needs them. */
  readonly subjects: () => Subjects;
}

export class Inquiry {
  readonly memory: Memory;
  private where: Place | undefined;

  constructor(
    readonly policy: Policy,
    readonly request: EvaluationRequest,
    readonly facts: Facts,
  ) {
    this.memory = new Memory(request.memory ?? facts.memory);
  }

  get place(): Place {
    return (this.where ??= new Place(this.request));
  }

  counts(hit: Hit): boolean {
    return !isWildcardAtHome(hit, () => this.place);
  }

  /** `guarded` is what the guards found outside any command, and `own` the losses that are the agent's own work. */
  judge(guarded: Guarded, read: readonly ReadCommand[], own: ReadonlySet<Activity>): Judged {
    const { policy, request } = this;
    const outside = { ...guarded, hits: guarded.hits.map((hit) => withOwnWork(hit, own)) };
    const commands = read.map((command) => (command.hits.length === 0 ? command : this.inPlace(command, own)));
    let divided: Subjects | undefined;
    const subjects = () =>
      (divided ??= new Subjects(new Situation(this, commands), outside, commands, policy.namesFiles));
    const builtin = commands.flatMap(({ hits }) => withoutRepeats(hits));
    return { hits: [...outside.hits, ...builtin, ...policyHits(policy, request, commands, subjects)], subjects };
  }

  private inPlace(command: ReadCommand, own: ReadonlySet<Activity>): ReadCommand {
    const hits = command.hits.filter((hit) => this.counts(hit)).map((hit) => withOwnWork(hit, own));
    const asks = this.policy.spec.clearsOwnWork;
    return { ...command, hits: asks ? hits.map((hit) => withRemoteShutdown(hit, command.analysis)) : hits };
  }
}
