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

const isObjection = (found: Layer | Publication | Objection): found is Objection =>
  found !== undefined && 'kind' in found;

/** Of each layer, for decisions that were made offline under a revision that has since been replaced. */
const revisionsKept = 20;

export class Policies {
  private readonly parts = new FileParts();
  /** The latest few of each layer, oldest first, and under null the organisation's. Empty for a fleet that is known to have none. */
  private readonly published = new Map<string | null, Publication[]>();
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
    if (type === 'fleet.created' && !this.published.has(data.fleet)) this.published.set(data.fleet, []);
    if (type === 'policy.file_part_stored') this.parts.add(data.text);
    if (type !== 'policy.published') return;
    this.hasAll ||= data.revision === 1;
    this.revision = data.revision;
    this.published.set(data.fleet, [...(this.published.get(data.fleet) ?? []), data].slice(-revisionsKept));
    if (data.fleet === null) this.org = undefined;
    this.inForce.clear();
  }

  /** A commit is refused if the policy has changed since the request was judged, so only a bundle can name an older revision. */
  check({ data: { policy_revision: named, offline } }: DecisionEvent): Objection | undefined {
    const newest = this.revision ?? named;
    if (named === newest || (offline && named < newest)) return undefined;
    return differs(`It names policy revision ${named}, but revision ${this.revision} was in force.`);
  }

  of({ data: { fleet, policy_revision, offline } }: DecisionEvent): PolicyInForce | Objection {
    if (!this.hasAll && !this.published.has(null))
      return beforeExport(policy_revision === 0 ? 'the tenant was given its ruleset' : 'its policy was published');
    if (!this.hasAll && !this.published.has(fleet))
      return beforeExport(`the fleet "${fleet}" was created, so it may lack that fleet's policy`);
    const revision = offline ? policy_revision : Infinity;
    const [org, own] = [this.publicationOf(null, revision), this.publicationOf(fleet, revision)];
    if (isObjection(org)) return org;
    if (isObjection(own)) return own;
    // Fleets with no layer of their own share one policy.
    const key = `${org?.revision} ${own?.revision}`;
    const found = this.inForce.get(key) ?? this.tryToPrepare(org, own);
    this.inForce.set(key, found);
    return found;
  }

  close(): void {
    this.parts.close();
  }

  /** The layer as it was at that revision. Undefined if it had not been published. */
  private publicationOf(fleet: string | null, revision: number): Publication | Objection | undefined {
    const recent = this.published.get(fleet) ?? [];
    const found = recent.findLast((each) => each.revision <= revision);
    if (found || recent.length === 0) return found;
    if (recent.length === revisionsKept)
      return { kind: 'unconfirmed', detail: `Its bundle's policy has been replaced ${revisionsKept} times or more.` };
    return this.hasAll ? undefined : beforeExport("its bundle's policy was published");
  }

  private tryToPrepare(org?: Publication, own?: Publication): PolicyInForce | Objection {
    try {
      const isNewest = org === this.published.get(null)?.at(-1);
      return this.prepare(isNewest ? (this.org ??= this.load(org)) : this.load(org), this.load(own));
    } catch (error) {
      return { kind: 'unreadable', detail: error instanceof Error ? error.message : undefined };
    }
  }

  private prepare(org: Layer | Objection, own: Layer | Objection): PolicyInForce | Objection {
    if (isObjection(org)) return org;
    if (isObjection(own)) return own;
    const { spec, settings } = effectivePolicy(org, own, this.defaultRuleset);
    if (this.defaultRuleset === undefined && effectivePolicy(org, own, latestRuleset).spec.ruleset !== spec.ruleset)
      return beforeExport('the tenant was given its ruleset, and its policy names none');
    return { policy: preparePolicy(spec), settings };
  }

  private load(publication?: Publication): Layer | Objection {
    if (!publication) return undefined;
    const { source, fleet } = publication;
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
