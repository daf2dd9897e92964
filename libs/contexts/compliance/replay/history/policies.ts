/** The policy in force for each fleet, rebuilt from the publications so far. */
import { LRUCache } from 'lru-cache';
import { preparePolicy, type Policy } from '#engine';
import { effectivePolicy, latestRuleset, loadLayer, type CompiledLayer, type EffectivePolicy } from '#policy';
import { differs, type Objection } from '../result.js';
import type { DataOf, DecisionEvent, KnownEvent } from '../schemas.js';
import { FileParts } from './file-parts.js';

export interface PolicyInForce extends Pick<EffectivePolicy, 'settings'> {
  readonly policy: Policy;
}

type Publication = DataOf<'policy.published'>;
type Layer = CompiledLayer | undefined;

const beforeExport = (what: string): Objection => ({
  kind: 'before_export',
  detail: `The export begins after ${what}.`,
});

const isObjection = (layer: Layer | Objection): layer is Objection => layer !== undefined && 'kind' in layer;

export class Policies {
  private readonly parts = new FileParts();
  /** The newest of each layer, under null for the organisation's. Null for a fleet that is known to have none. */
  private readonly published = new Map<string | null, Publication | null>();
  /** Compiled when a decision first needs them, as many revisions are superseded before that. */
  private org: Layer | Objection;
  private readonly inForce = new LRUCache<string, PolicyInForce | Objection>({ max: 256 });
  private revision: number | undefined;
  private defaultRuleset: number | undefined;
  /** No publication lies before the export. */
  private hasAll: boolean;

  constructor(private readonly isWhole: boolean) {
    this.hasAll = isWhole;
    if (isWhole) this.revision = 0;
  }

  apply({ type, data }: KnownEvent): void {
    if (type === 'tenant.created') this.defaultRuleset = data.ruleset ?? 1;
    if (type === 'fleet.created' && !this.published.has(data.fleet)) this.published.set(data.fleet, null);
    if (type === 'policy.file_part_stored') this.parts.add(data.text);
    if (type !== 'policy.published') return;
    this.hasAll ||= data.revision === 1;
    this.revision = data.revision;
    this.published.set(data.fleet, data);
    if (data.fleet === null) this.org = undefined;
    this.inForce.clear();
  }

  /** A commit is refused if the policy has changed since the request was judged, so only the newest revision can be named. */
  check({ data: { policy_revision: named } }: DecisionEvent): Objection | undefined {
    if (named === (this.revision ?? named)) return undefined;
    return differs(`It names policy revision ${named}, but revision ${this.revision} was in force.`);
  }

  of({ data: { fleet, policy_revision } }: DecisionEvent): PolicyInForce | Objection {
    if (!this.hasAll && !this.published.has(null))
      return beforeExport(policy_revision === 0 ? 'the tenant was given its ruleset' : 'its policy was published');
    if (!this.hasAll && !this.published.has(fleet))
      return beforeExport(`the fleet "${fleet}" was created, so it may lack that fleet's policy`);
    // Fleets with no layer of their own share one policy.
    const key = this.published.get(fleet) ? `fleet:${fleet}` : 'org';
    const found = this.inForce.get(key) ?? this.tryToPrepare(fleet);
    this.inForce.set(key, found);
    return found;
  }

  close(): void {
    this.parts.close();
  }

  private tryToPrepare(fleet: string): PolicyInForce | Objection {
    try {
      return this.prepare(fleet);
    } catch (error) {
      return { kind: 'unreadable', detail: error instanceof Error ? error.message : undefined };
    }
  }

  private prepare(fleet: string): PolicyInForce | Objection {
    const [org, own] = [(this.org ??= this.load(null)), this.load(fleet)];
    if (isObjection(org)) return org;
    if (isObjection(own)) return own;
    const { spec, settings } = effectivePolicy(org, own, this.defaultRuleset);
    if (this.defaultRuleset === undefined && effectivePolicy(org, own, latestRuleset).spec.ruleset !== spec.ruleset)
      return beforeExport('the tenant was given its ruleset, and its policy names none');
    return { policy: preparePolicy(spec), settings };
  }

  private load(fleet: string | null): Layer | Objection {
    const publication = this.published.get(fleet);
    if (!publication) return undefined;
    const { source } = publication;
    const files = new Map<string, string>();
    for (const { name, parts } of publication.files) {
      const texts = parts.map((digest) => this.parts.get(digest));
      if (!texts.includes(undefined)) files.set(name, texts.join(''));
      else if (this.isWhole) return differs(`Its policy has the file "${name}", whose text the log never stored.`);
      else return beforeExport(`its policy's file "${name}" was stored`);
    }
    return loadLayer({ source, files: Object.fromEntries(files) }, fleet === null ? 'org' : `fleet:${fleet}`);
  }
}
