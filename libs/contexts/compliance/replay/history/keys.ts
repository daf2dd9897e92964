/** The terms of the keys that may ask: those that were issued, and those that workloads got for their tokens. */
import { isDeepStrictEqual } from 'node:util';
import type { Labels } from '#contract';
import { differs, type Objection } from '../result.js';
import type { DataOf, DecisionEvent, KnownEvent } from '../schemas.js';
import { Recent } from './recent.js';

interface Key extends DataOf<'key.issued'> {
  readonly workload?: string;
  /** A renewal keeps the key's first labels, so where its tokens gave several sets, any of them may have counted. */
  readonly labelsMayVary?: boolean;
  endedBy?: number;
}

const mostKeys = 100_000;

/** The first release, which had engine 2, kept only the backend that the request claimed. */
const backendOf = ({ engine_version, facts, request }: DecisionEvent['data']) =>
  engine_version === '2' ? undefined : (facts.key_env_type ?? request.env_type ?? 'local');

export class Keys {
  private readonly keys = new Recent<Key>(mostKeys);
  private workloads: DataOf<'identity.changed'>['workloads'] = [];

  constructor(private readonly isWhole: boolean) {}

  apply({ type, data, id, seq }: KnownEvent): void {
    if (type === 'key.issued') this.keys.set(id, data);
    if (type === 'key.revoked') this.keys.set(data.key_id, { name: '', role: '', fleet: null, endedBy: seq });
    if (type === 'identity.changed') this.workloads = data.workloads;
    if (type === 'workload.exchanged') {
      const { key_id, workload_id: workload, name, fleet, labels } = data;
      const rule = this.workloads.find((each) => each.id === workload);
      const known = this.keys.get(key_id);
      const labelsMayVary = known?.labels
        ? known.labelsMayVary === true || !isDeepStrictEqual(known.labels, labels)
        : !this.isWhole || this.keys.hasForgotten;
      if (rule) this.keys.set(key_id, { ...rule, role: 'agent', name, fleet, labels, workload, labelsMayVary });
      else this.keys.delete(key_id);
    }
    if (type === 'workload.ended')
      for (const key of this.keys.values()) if (key.workload === data.workload_id) key.endedBy ??= seq;
  }

  /** `fleetLabels` is undefined if the export does not tell them. */
  check({ actor, data }: DecisionEvent, fleetLabels?: Labels): Objection | undefined {
    const { fleet, facts } = data;
    const key = this.keys.get(actor.key_id ?? '');
    if (!key && !this.isWhole) return undefined;
    if (!key && this.keys.hasForgotten)
      return { kind: 'unconfirmed', detail: `Its key is not among the ${mostKeys} that were last used.` };
    if (!key) return differs(`The log never issued its key ${actor.key_id}.`);
    if (key.endedBy) return data.offline ? undefined : differs(`Its key had been ended by event ${key.endedBy}.`);

    const backend = key.env_type ?? 'local';
    const terms = [
      ['role', 'agent', key.role],
      ['name', actor.id, key.name],
      ['fleet', fleet, key.fleet ?? fleet],
      ['owner', facts.owner ?? '', key.owner ?? ''],
      ['env_type', backendOf(data) ?? backend, backend],
      ['unattended', facts.unattended_key ?? false, key.unattended ?? false],
      ...(fleetLabels && !key.labelsMayVary
        ? [['labels', { ...facts.labels }, { ...key.labels, ...fleetLabels }] as const]
        : []),
    ] as const;
    const wrong = terms.find(([, recorded, logged]) => !isDeepStrictEqual(recorded, logged));
    if (!wrong) return undefined;
    const [term, recorded, logged] = wrong;
    return differs(
      `It gives its key's ${term} as ${JSON.stringify(recorded)}, but the log has ${JSON.stringify(logged)}.`,
    );
  }
}
