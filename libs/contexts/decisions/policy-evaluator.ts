/** Gathers the policy and the facts for a request and calls the engine: the same for a live decision and a dry run. */
import { Injectable } from '@nestjs/common';
import { Grants, Pairings } from '#approvals';
import type { EvaluationRequest, Fleet, Key } from '#contract';
import { mayChange, type Agent, type Facts, type KeyTerms } from '#engine';
import { Database, EpochCache } from '#platform';
import { ActivePolicies, type ActivePolicy } from '#publishing';
import { SessionNotes } from '#sessions';
import { findFleet, type Principal } from '#tenancy';
import { EngineRunner } from './runner/engine-runner.js';
import type { PlainOutcome } from './runner/tasks.js';
import type { Rate } from './smart/reviewer.js';

/** All in which a live decision and a dry run differ. */
interface Options {
  readonly key: KeyTerms;
  /** With the key's labels alone: the fleet's are put over them here. */
  readonly agent: Omit<Agent, 'fleet'>;
  readonly rate?: Rate;
  readonly traced?: boolean;
}

/** For a request that is judged as this key's own. */
export const askerOf = ({ env_type, unattended, name, owner, labels }: Key): Pick<Options, 'key' | 'agent'> => ({
  key: { env_type, unattended },
  agent: { name, owner: owner ?? undefined, labels },
});

export interface Evaluated {
  readonly outcome: PlainOutcome;
  readonly facts: Facts;
  readonly active: ActivePolicy;
  readonly sessionDigest?: string;
}

@Injectable()
export class PolicyEvaluator {
  private readonly fleets;

  constructor(
    database: Database,
    private readonly policies: ActivePolicies,
    private readonly grants: Grants,
    private readonly pairings: Pairings,
    private readonly sessions: SessionNotes,
    private readonly engine: EngineRunner,
  ) {
    this.fleets = new EpochCache<Fleet>(database, 10_000);
  }

  /** Everything that it reads is at least as new as `principal.epoch`. */
  async evaluate(
    principal: Principal,
    fleet: string,
    request: EvaluationRequest,
    { key, agent, rate, traced }: Options,
  ): Promise<Evaluated> {
    const { tenantId, epoch } = principal;
    const { frozen, labels } = await this.fleets.get(tenantId, epoch, fleet, (db) => findFleet(db, fleet));
    const active = await this.policies.of(tenantId, fleet, epoch);
    const paired = request.action.kind === 'message' && (await this.pairings.isPaired(tenantId, fleet, request.action));
    const decide = (facts: Facts) => this.engine.run(tenantId, active.policy, 'decide', { request, facts, traced });

    const now = active.policy.readsClock ? Date.now() : undefined;
    const { session } = request;
    const memory = session === undefined || request.memory ? undefined : [];
    let facts: Facts = {
      frozen,
      key,
      paired,
      agent: { ...agent, fleet, labels: { ...agent.labels, ...labels } },
      now,
      memory,
    };
    let outcome = await decide(facts);

    // Notes, grants and a rating are slow to get and seldom matter, so they are fetched only when the outcome asks for them.
    const sessionDigest = session && this.sessions.digest(tenantId, session, outcome.request.session);
    const fetched = new Set<string>();
    // A remembered script may run another, so one round of notes can call for the next.
    while (session && facts.memory) {
      const wanted = outcome.topics.filter((topic) => !fetched.has(topic));
      if (wanted.length === 0) break;
      for (const topic of wanted) fetched.add(topic);
      const notes = await this.sessions.about(
        { tenantId, keyId: principal.key.id, name: sessionDigest ?? session },
        wanted,
      );
      facts = { ...facts, memory: [...facts.memory, ...notes] };
      if (mayChange(notes, request, outcome)) outcome = await decide(facts);
    }
    if (outcome.grantCandidates.length > 0) {
      const grants = await this.grants.covering(principal, fleet, request.session, outcome.grantCandidates);
      if (grants.length > 0) outcome = await decide((facts = { ...facts, grants }));
    }
    if (outcome.needsRating) {
      const rating = await rate?.(outcome);
      if (rating) outcome = await decide((facts = { ...facts, rating }));
    }
    return { outcome, facts, active, sessionDigest };
  }
}
