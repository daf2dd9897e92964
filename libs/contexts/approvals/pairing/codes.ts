/** Issuing a pairing code, and redeeming one. */
import { randomInt } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type NewPairing, type NewPairingCode, type Pairing, type PairingCode } from '#contract';
import { maskText } from '#engine';
import { ActivePolicies } from '#publishing';
import { EventLog, IdempotencyStore, refuseRepeat, Vault, type LogTransaction } from '#platform';
import { findFleet, fleetInView, type Principal } from '#tenancy';
import { codeIssued, pairingStream, personPaired } from './events.js';
import { pairing } from './pairing.js';
import { personOf } from './pairings.js';

/** Without 0, 1, I and O, which are mistaken for each other. */
const alphabet = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

const half = () => Array.from({ length: 4 }, () => alphabet[randomInt(alphabet.length)]).join('');

const purpose = 'pairing';

const bare = (code: string) => code.toUpperCase().replace(/[\s\p{Dash}]/gu, '');

async function codeExpiry(
  policies: ActivePolicies,
  { tenantId, epoch }: Principal,
  fleet: string | null,
): Promise<number> {
  const { pairing } = (await policies.of(tenantId, fleet, epoch)).settings;
  if (!pairing.enabled)
    throw new Refusal('conflict', 'Pairing is switched off: the policy admits only the users that it lists.');
  return pairing.codeExpiry;
}

export class IssuePairingCode extends Command<PairingCode> {
  constructor(
    readonly principal: Principal,
    readonly wanted: NewPairingCode,
  ) {
    super();
  }
}

@CommandHandler(IssuePairingCode)
export class IssuePairingCodeHandler implements ICommandHandler<IssuePairingCode> {
  constructor(
    private readonly idempotency: IdempotencyStore,
    private readonly policies: ActivePolicies,
    private readonly vault: Vault,
  ) {}

  async execute({ principal, wanted }: IssuePairingCode): Promise<PairingCode> {
    const fleet = fleetInView(principal, wanted.fleet);
    const minutes = await codeExpiry(this.policies, principal, fleet);
    const code = `${half()}-${half()}`;
    const issue = async (tx: LogTransaction) => {
      if (fleet !== null) await findFleet(tx.db, fleet);
      const expires_at = new Date((await tx.now()).getTime() + minutes * 60_000).toISOString();
      const hash = this.vault.keyedHash(purpose, tx.tenantId, bare(code));
      await tx.append(principal.actor, codeIssued({ hash, fleet, expires_at }));
      return { code, expires_at };
    };
    return this.idempotency.transact(principal, issue, refuseRepeat('code', 'Issue another.'));
  }
}

export class RedeemPairingCode extends Command<Pairing> {
  constructor(
    readonly principal: Principal,
    readonly attempt: NewPairing,
  ) {
    super();
  }
}

@CommandHandler(RedeemPairingCode)
export class RedeemPairingCodeHandler implements ICommandHandler<RedeemPairingCode> {
  constructor(
    private readonly log: EventLog,
    private readonly policies: ActivePolicies,
    private readonly vault: Vault,
  ) {}

  async execute({ principal, attempt }: RedeemPairingCode): Promise<Pairing> {
    const { tenantId, fleet, actor } = principal;
    await codeExpiry(this.policies, principal, fleet);
    const person = personOf({ platform: maskText(attempt.platform), user_id: maskText(String(attempt.user_id)) });
    const redeem = { ...person, fleet, hashes: this.vault.keyedHashes(purpose, tenantId, bare(attempt.code)) };
    const [event] = await this.log.transact(tenantId, async (tx) =>
      tx.decide(pairingStream, pairing, { ...redeem, now: await tx.now() }, actor),
    );
    if (!event || !personPaired.is(event))
      throw new Refusal('forbidden', 'That code is wrong, has expired or has been used. Ask an admin for a new one.');
    return {
      id: event.id,
      platform: event.data.platform,
      user_id: event.data.user_id,
      fleet: event.data.fleet,
      paired_at: event.at,
    };
  }
}
