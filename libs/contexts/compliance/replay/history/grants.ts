/** The grants that stand. */
import { hash } from 'node:crypto';
import type { Finding } from '#contract';
import { differs, gravest, type Objection } from '../result.js';
import type { DataOf, DecisionEvent, KnownEvent } from '../schemas.js';
import { Recent } from './recent.js';

interface Grant extends DataOf<'grant.created'> {
  /** In milliseconds. Before its first use, when it was given. */
  usedAt: number;
  /** For an exact grant, a digest of the text that the person was asked about, unless that has been erased. */
  readonly approved?: string;
}

/** A grant's end is checked a little before the commit that carries the time. */
const leewayMs = 60_000;

const endOf = ({ expires_at, session, usedAt }: Grant): number =>
  Math.min(expires_at === null ? Infinity : Date.parse(expires_at), usedAt + (session?.idle ?? Infinity) * 1000);

export class Grants {
  private readonly standing = new Map<string, Grant>();
  private readonly ended = new Recent<{ seq: number }>(100_000);
  /** By the keyed hash of what an exact grant would cover. */
  private readonly asked = new Recent<{ text: string }>(100_000);

  constructor(private readonly isWhole: boolean) {}

  apply({ type, data, id, seq, at }: KnownEvent): void {
    if (type === 'approval.opened')
      for (const { covers, text } of data.questions)
        if (covers) this.asked.set(covers.exact, { text: hash('sha256', text) });
    if (type === 'grant.created')
      this.standing.set(id, { ...data, usedAt: Date.parse(at), approved: this.asked.get(data.cover)?.text });
    if (type === 'grant.used') {
      const grant = this.standing.get(data.grant_id);
      if (grant) grant.usedAt = Date.parse(at);
    }
    if (type === 'grant.revoked') {
      this.standing.delete(data.grant_id);
      this.ended.set(data.grant_id, { seq });
    }
  }

  /** The log's time never falls, so after a clock was set back it stands still. `isOnTime` says that it has just moved. */
  check(decision: DecisionEvent, isOnTime: boolean): Objection | undefined {
    return gravest(decision.data.findings.map((finding) => this.checkUse(finding, decision, isOnTime)));
  }

  private checkUse(finding: Finding, { at, actor, data }: DecisionEvent, isOnTime: boolean): Objection | undefined {
    const id = finding.cleared?.grant_id;
    if (id === undefined) return undefined;
    const said = (what: string) => `It relies on the grant ${id}, which ${what}.`;
    const grant = this.standing.get(id);
    if (!grant) {
      const end = this.ended.get(id);
      if (end) return differs(said(`event ${end.seq} had ended`));
      if (!this.isWhole) return { kind: 'before_export', detail: said('was not given within the export') };
      return differs(said(this.ended.hasForgotten ? 'the log never gave, or had ended' : 'the log never gave'));
    }
    if (grant.fleet !== data.fleet) return differs(said(`is for the fleet "${grant.fleet}"`));
    if (grant.rule !== finding.rule) return differs(said(`is for ${grant.rule} and not ${finding.rule}`));
    if (grant.session && (grant.session.key_id !== actor.key_id || data.request.session === undefined))
      return differs(said('is for another session'));
    if (Date.parse(at) > endOf(grant) + leewayMs)
      return { kind: isOnTime ? 'differs' : 'unconfirmed', detail: said('had expired') };
    // One invocation can be spelled in several ways, and only the server can compute what a grant covers.
    if (grant.approved !== undefined && grant.approved !== hash('sha256', finding.text))
      return { kind: 'unconfirmed', detail: said('was given for another text') };
    return undefined;
  }
}
