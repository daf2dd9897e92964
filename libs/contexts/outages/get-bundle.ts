/** An agent's bundle: its fleet's policy, and a signed statement of who may decide from it and until when. */
import { hash } from 'node:crypto';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { bytesOf, Signer } from '#compliance';
import { Refusal, type Bundle, type BundleQuery, type BundleStatement } from '#contract';
import { askerOf, bundleVersion } from '#decisions';
import { engineVersion, type PolicySpec } from '#engine';
import { Database } from '#platform';
import { ActivePolicies, type ActivePolicy } from '#publishing';
import { Settings } from '#settings';
import { defaultFleet, findFleet, type Principal } from '#tenancy';

/** Seconds that an agent waits for a decision, beside those that the model of `smart` mode may take. */
const usualTimeout = 4;

/** Gives a `Bundle` as pieces of JSON. A policy can be tens of megabytes, so all its downloads share one copy. */
export class GetBundle extends Query<Buffer[]> {
  constructor(
    readonly principal: Principal,
    readonly query: BundleQuery,
  ) {
    super();
  }
}

const serialised = new WeakMap<PolicySpec, { digest: string; quoted: Buffer }>();

function serialise({ spec, settings }: ActivePolicy) {
  let found = serialised.get(spec);
  if (!found) {
    const text = JSON.stringify({ spec, settings });
    serialised.set(spec, (found = { digest: hash('sha256', text), quoted: Buffer.from(JSON.stringify(text)) }));
  }
  return found;
}

/** The `validUntil` of a developer's own key only says when to read that key again. */
const endOf = ({ key, validUntil }: Principal): number =>
  key.person_id && key.expires_at ? Date.parse(key.expires_at) : validUntil;

@QueryHandler(GetBundle)
export class GetBundleHandler implements IQueryHandler<GetBundle> {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
    private readonly signer: Signer,
    private readonly settings: Settings,
  ) {}

  async execute({ principal, query }: GetBundle): Promise<Buffer[]> {
    const { tenantId, epoch, key } = principal;
    const now = Date.now();
    const fleet = await this.database.tenant(tenantId, (db) => findFleet(db, principal.fleet ?? defaultFleet));
    if (fleet.frozen) throw new Refusal('forbidden', `The fleet "${fleet.name}" is frozen, so it gets no bundle.`);
    const active = await this.policies.of(tenantId, fleet.name, epoch);
    const { offline } = active.settings;
    if (!offline)
      throw new Refusal(
        'not-found',
        `The policy of the fleet "${fleet.name}" sets no offline.max_age, so an outage denies.`,
      );

    const policy = serialise(active);
    const asker = askerOf(key);
    const modelTimeout = active.spec.approvals.mode.value === 'smart' ? this.settings.model?.timeout : undefined;
    const statement: BundleStatement = {
      kind: 'gatehouse.bundle',
      tenant_id: tenantId,
      fleet: fleet.name,
      fleet_labels: fleet.labels,
      holder: hash('sha256', principal.credential),
      key: { ...asker.key, ...asker.agent, id: key.id, name: key.name, labels: key.labels },
      version: bundleVersion(epoch),
      policy_revision: active.revision,
      policy_digest: policy.digest,
      engine_version: engineVersion,
      issued_at: new Date(now).toISOString(),
      expires_at: new Date(Math.min(now + offline.maxAge * 1000, endOf(principal))).toISOString(),
      max_decisions: offline.maxDecisions,
      timeout: usualTimeout + (modelTimeout ?? 0),
    };
    const signed = JSON.stringify({
      statement: bytesOf(statement).toString(),
      signature: this.signer.sign(tenantId, statement),
      ...this.signer.signedBy(tenantId),
    } satisfies Bundle);
    if (query.have === policy.digest) return [Buffer.from(signed)];
    return [Buffer.from(`${signed.slice(0, -1)},"policy":`), policy.quoted, Buffer.from('}')];
  }
}
