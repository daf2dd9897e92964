/** Who is paired. */
import { differs, type Objection } from '../result.js';
import type { DecisionEvent, KnownEvent } from '../schemas.js';

const keyOf = (platform: string, user: string | number, fleet: string | null): string =>
  JSON.stringify([platform.trim().toLowerCase(), String(user).trim(), fleet]);

export class Pairings {
  /** Pairing again replaces the earlier pairing, so each person has one id for a fleet. */
  private readonly ids = new Map<string, string>();

  constructor(private readonly isWhole: boolean) {}

  apply({ type, data, id }: KnownEvent): void {
    if (type === 'pairing.completed') this.ids.set(keyOf(data.platform, data.user_id, data.fleet), id);
    if (type === 'pairing.revoked')
      for (const [key, paired] of this.ids) if (paired === data.pairing_id) this.ids.delete(key);
  }

  /** A pairing can be completed while a request is judged, so a record that lacks one contradicts nothing. */
  check({ data: { facts, request, fleet, lossy } }: DecisionEvent): Objection | undefined {
    const { action } = request;
    if (!facts.paired || action.kind !== 'message' || lossy) return undefined;
    if ([fleet, null].some((each) => this.ids.has(keyOf(action.platform, action.user_id, each)))) return undefined;
    return this.isWhole
      ? differs('It says that the sender was paired, but the log has no such pairing in force.')
      : { kind: 'before_export', detail: 'It relies on a pairing that is not in force within the export.' };
  }
}
