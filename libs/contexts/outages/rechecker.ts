/** Decides an offline decision again, as the server would have if it had been asked at that moment. */
import { Injectable } from '@nestjs/common';
import { isTooLoose } from '#compliance';
import type { BundleStatement, Discrepancy } from '#contract';
import { EngineRunner, type DecisionRecord } from '#decisions';
import { factsOf, isScriptTopic } from '#engine';
import { Database } from '#platform';
import { factsOfBundle, mayHandToHost } from '#policy';
import { ActivePolicies, revisionAt, type ActivePolicy } from '#publishing';
import { findFleetHistory, findRevocationTime } from '#tenancy';

/** Gives the server's verdict, if that is not the record's. */
type Recheck = (record: DecisionRecord, moment: Date) => Promise<Discrepancy['if_asked']>;

@Injectable()
export class Rechecker {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
    private readonly engine: EngineRunner,
  ) {}

  async forBundle(bundle: BundleStatement): Promise<Recheck> {
    const { tenant_id: tenantId, fleet, key } = bundle;
    const [fleetAt, revokedAt] = await this.database.tenant(
      tenantId,
      async (db) => [await findFleetHistory(db, fleet), await findRevocationTime(db, key.id)] as const,
    );
    let inForce: ActivePolicy | undefined;

    return async (record, moment) => {
      const wasRefused = moment > new Date(bundle.expires_at) || (revokedAt !== undefined && moment >= revokedAt);
      if (wasRefused) return record.verdict === 'deny' ? undefined : { verdict: 'deny', rule: null };

      const published = await this.database.tenant(tenantId, (db) => revisionAt(db, moment));
      const revision = Math.max(published, bundle.policy_revision);
      if (inForce?.revision !== revision) inForce = await this.policies.asOf(tenantId, fleet, revision);
      const { frozen, labels: fleet_labels } = fleetAt(moment);
      const facts = {
        ...factsOf(record, { agent: key.name, at: moment.toISOString() }),
        ...factsOfBundle({ ...bundle, fleet_labels }),
        frozen,
        memory: record.request.session === undefined ? undefined : (record.facts.memory ?? []),
        grants: [],
      };
      const outcome = await this.engine.run(tenantId, inForce.policy, 'decide', { request: record.request, facts });

      // What the record lacks could explain most differences, so only one that nothing could explain counts.
      const isWhole = !record.lossy && !outcome.readsFiles && !outcome.topics.some(isScriptTopic);
      const differs = isWhole
        ? outcome.verdict !== record.verdict || (record.handed_to_host && !mayHandToHost(inForce.settings, outcome))
        : frozen
          ? record.verdict !== 'deny'
          : isTooLoose(record, outcome, inForce.spec);
      return differs ? { verdict: outcome.verdict, rule: outcome.rule } : undefined;
    };
  }
}
