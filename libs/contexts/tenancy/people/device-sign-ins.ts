/**
 * A terminal's sign-in. It shows a code, which the person types into the console from any browser where they are signed
 * in. So it works with every provider, and nothing is stored for a stranger who asks for codes.
 */
import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal, type DeviceCode, type DevicePoll, type DeviceSignIn } from '#contract';
import { Database, EventLog, newId, sameSecret, Vault, type LogTransaction, type RootKey } from '#platform';
import { isSingleSignOn, type Principal } from '../caller.js';
import { signInRefused } from '../identity/events.js';
import { RefusedAttempt, RefusedAttempts } from '../identity/refused-attempts.js';
import { findSettings } from '../identity/settings.js';
import { works } from '../repository.js';
import { holdTenant, refuseUnlessActive } from '../standing.js';
import { standingOf, startSignIn, type Started } from './admit.js';
import { findPerson } from './repository.js';

const codeSeconds = 600;
const purpose = 'device-code';

/** Without 0, 1, I and O, which are mistaken for each other. */
const alphabet = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
/** Fifty bits, and two more letters by which a slip of the finger is noticed. */
const [secretLetters, checkLetters] = [10, 2];

const stale = () =>
  new Refusal('unauthenticated', 'This code has expired, or was already used. Run "gatehouse login" again.');

@Injectable()
export class DeviceSignIns {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly vault: Vault,
    private readonly refusals: RefusedAttempts,
  ) {}

  async begin(tenantId: string): Promise<Omit<DeviceCode, 'verification_uri'>> {
    await this.database.tenant(tenantId, async (db) => {
      await refuseUnlessActive(db);
      if (!(await findSettings(db)).sign_in) throw new RefusedAttempt('not_set_up');
    });
    const device_code = this.signed(tenantId, `${Date.now() + codeSeconds * 1000}.${randomUUID()}`);
    const user_code = this.userCodeOf(tenantId, device_code).replace(/.{4}(?=.)/g, '$&-');
    return { device_code, user_code, expires_in: codeSeconds, interval: 1 };
  }

  async confirm({ tenantId, key, actor }: Principal, typed: string): Promise<void> {
    if (!isSingleSignOn(key) || actor.via !== 'console')
      throw new Refusal(
        'forbidden',
        "A code is confirmed in the console, after signing in through the organisation's provider.",
      );
    const code = typed.toUpperCase().replace(/[\s\p{Dash}]/gu, '');
    if (code !== this.withCheck(tenantId, code.slice(0, secretLetters)))
      throw new Refusal('invalid', 'That is not a code of this organisation. Check it against the terminal.');
    await this.database.tenant(tenantId, async (db) => {
      await holdTenant(db);
      const row = await db
        .insertInto('device_codes')
        .values({ hash: this.hashOf(tenantId, code), key_id: key.id, confirmed_at: new Date() })
        .onConflict((conflict) =>
          conflict.columns(['tenant_id', 'hash']).doUpdateSet((eb) => ({ used: eb.ref('device_codes.used') })),
        )
        .returning('key_id')
        .executeTakeFirstOrThrow();
      if (row.key_id !== key.id) throw stale();
    });
  }

  async poll(tenantId: string, { device_code, fleet }: DevicePoll, address: string): Promise<DeviceSignIn> {
    const [until, random] = device_code.split('.');
    const isSignedBy = (key: RootKey) => sameSecret(device_code, this.signed(tenantId, `${until}.${random}`, key));
    if (!this.vault.recent(codeSeconds).some(isSignedBy) || Number(until) < Date.now()) throw stale();
    const hash = this.hashOf(tenantId, this.userCodeOf(tenantId, device_code));
    const confirmed = await this.database.tenant(tenantId, async (db) => {
      await refuseUnlessActive(db);
      return db.selectFrom('device_codes').select('hash').where('hash', '=', hash).executeTakeFirst();
    });
    if (!confirmed) return { sign_in: null };
    const { token, seconds } = await this.log
      .transact(tenantId, (tx) => redeem(tx, hash, fleet, address))
      .catch(this.refusals.recording(signInRefused, tenantId, address));
    return {
      sign_in: { key: token, expires_in: seconds, expires_at: new Date(Date.now() + seconds * 1000).toISOString() },
    };
  }

  private signed(tenantId: string, text: string, key = this.vault.current): string {
    return `${text}.${key.keyedHash(purpose, tenantId, `device ${text}`)}`;
  }

  private userCodeOf(tenantId: string, deviceCode: string): string {
    return this.withCheck(tenantId, this.letters(tenantId, `user ${deviceCode}`, secretLetters));
  }

  private withCheck(tenantId: string, secret: string): string {
    return secret + this.letters(tenantId, `check ${secret}`, checkLetters);
  }

  private letters(tenantId: string, text: string, count: number): string {
    const bytes = Buffer.from(this.vault.stableHash(purpose, tenantId, text), 'hex').subarray(0, count);
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
  }

  private hashOf(tenantId: string, userCode: string): string {
    return this.vault.stableHash(purpose, tenantId, `stored ${userCode}`);
  }
}

/** The terminal's sign-in ends when the browser's would have, so that no sign-in can renew itself. */
async function redeem(tx: LogTransaction, hash: string, fleet: string | undefined, address: string): Promise<Started> {
  const code = await tx.db
    .updateTable('device_codes')
    .set({ used: true })
    .where('hash', '=', hash)
    .where('used', '=', false)
    .returning('key_id')
    .executeTakeFirst();
  const browser =
    code &&
    (await tx.db
      .selectFrom('keys')
      .selectAll()
      .where('id', '=', code.key_id)
      .where(works(await tx.now()))
      .executeTakeFirst());
  const person = await findPerson(tx.db, browser?.person_id ?? undefined);
  if (!person || !browser?.expires_at) throw stale();
  const standing = await standingOf(tx.db, (await findSettings(tx.db)).sign_in, person, fleet);
  if (!standing) throw new RefusedAttempt('no_role_in_fleet', `${person.name} asked for ${fleet}.`);
  const { id: person_id, name, issuer, subject, aliases, groups } = person;
  return startSignIn(tx, newId(), {
    person_id,
    name,
    issuer,
    subject,
    aliases,
    groups,
    address,
    ...standing,
    expires_at: browser.expires_at.toISOString(),
    access_until: person.access_until.toISOString(),
    confirmed_by: browser.id,
  });
}
