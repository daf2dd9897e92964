/** Reading and replacing a tenant's identity settings. */
import { isDeepStrictEqual } from 'node:util';
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import {
  bareIssuer,
  Refusal,
  type IdentityChange,
  type IdentitySettings,
  type Page,
  type RoleMapping,
} from '#contract';
import { GuardedHttp } from '#outbound';
import { Database, EventLog, type LogTransaction } from '#platform';
import { isSingleSignOn, requireFleetAccess, type Principal } from '../caller.js';
import { CallerQuery } from '../messages.js';
import { endUnfoundedKeys } from '../people/ending.js';
import { findPerson } from '../people/repository.js';
import { mappingsOf, rolesIn } from '../people/roles.js';
import { findAdminKeys, findFleets } from '../repository.js';
import { endKeysOfRules, rulesAfter } from '../workloads/rules.js';
import { refuseFaults, warningsOn } from './checks.js';
import { ClientSecrets } from './client-secrets.js';
import { identityChanged, type StoredSettings } from './events.js';
import { findSettings, type Settings } from './settings.js';

/** Its address is the API's to tell. */
type Shown = Omit<IdentitySettings, 'redirect_uri'>;

const shown = (settings: Settings): Shown => ({
  ...settings,
  workloads: settings.workloads.map(({ id: _id, created_at: _at, ...written }) => written),
  warnings: warningsOn(settings),
});

export class GetIdentitySettings extends CallerQuery<Shown> {}

@QueryHandler(GetIdentitySettings)
export class GetIdentitySettingsHandler implements IQueryHandler<GetIdentitySettings> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: GetIdentitySettings): Promise<Shown> {
    requireFleetAccess(caller, null);
    return shown(await this.database.tenant(caller.tenantId, findSettings));
  }
}

export class ListRoles extends CallerQuery<Page<RoleMapping>> {}

@QueryHandler(ListRoles)
export class ListRolesHandler implements IQueryHandler<ListRoles> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListRoles): Promise<Page<RoleMapping>> {
    const { sign_in } = await this.database.tenant(caller.tenantId, findSettings);
    const items = mappingsOf(sign_in).filter(({ fleet }) => caller.fleet === null || fleet === caller.fleet);
    return { items, next: null };
  }
}

/**
 * An issued admin key works whatever the provider does, so one must exist. And since it may have been mislaid, a change
 * that would shut out the signed-in admin who makes it has to be made with that key.
 */
async function refuseLockOut(tx: LogTransaction, { key }: Principal, { sign_in }: StoredSettings): Promise<void> {
  if (!isSingleSignOn(key)) return;
  if ((await findAdminKeys(tx.db, await tx.now())).length === 0)
    throw new Refusal(
      'conflict',
      'The organisation has no admin key to get back in with. Issue one, and keep it safe.',
    );
  const person = await findPerson(tx.db, key.person_id);
  if (person && rolesIn(sign_in, person, null).includes('admin')) return;
  throw new Refusal(
    'conflict',
    'This would take away your own admin role. If you mean to, make the change with an admin key.',
  );
}

export class ChangeIdentitySettings extends Command<Shown> {
  constructor(
    readonly principal: Principal,
    readonly change: IdentityChange,
    readonly ifMatch?: string,
  ) {
    super();
  }
}

@CommandHandler(ChangeIdentitySettings)
export class ChangeIdentitySettingsHandler implements ICommandHandler<ChangeIdentitySettings> {
  constructor(
    private readonly log: EventLog,
    private readonly secrets: ClientSecrets,
    private readonly http: GuardedHttp,
  ) {}

  execute({ principal, change, ifMatch }: ChangeIdentitySettings): Promise<Shown> {
    requireFleetAccess(principal, null);
    return this.log.transact(principal.tenantId, async (tx) => {
      const { revision, ...before } = await findSettings(tx.db);
      if (ifMatch !== undefined && ifMatch.replaceAll('"', '').trim() !== String(revision))
        throw new Refusal('precondition-failed', 'Somebody has changed these settings meanwhile. Read them again.');
      refuseFaults(
        change,
        (await findFleets(tx.db, null)).map(({ name }) => name),
        this.http,
      );

      const stored = await this.secrets.read(tx.db, tx.tenantId);
      const { provider, secret } = providerAfter(change, before, stored);
      const after: StoredSettings = {
        sign_in: provider,
        workloads: rulesAfter(before.workloads, change.workloads ?? [], await tx.now()),
        separation_of_duties: change.separation_of_duties ?? false,
      };
      if (secret === stored && isDeepStrictEqual(JSON.parse(JSON.stringify(after)), before))
        return shown({ ...before, revision });

      await refuseLockOut(tx, principal, after);
      await this.secrets.replace(tx, secret);
      await endKeysOfRules(tx, principal.actor, before.workloads, after.workloads);
      await tx.append(principal.actor, identityChanged(after));
      await endUnfoundedKeys(tx, principal.actor, after.sign_in);
      return shown({ ...after, revision: revision + 1 });
    });
  }
}

/** A secret is kept only for the same client of the same issuer, or changing the issuer would be a way to read it. */
function providerAfter({ sign_in }: IdentityChange, { sign_in: before }: StoredSettings, stored: string | undefined) {
  if (!sign_in) return {};
  const { client_secret: given, ...provider } = sign_in;
  const isSameClient =
    bareIssuer(provider.issuer) === bareIssuer(before?.issuer) && provider.client_id === before?.client_id;
  const secret = given === undefined && isSameClient ? stored : (given ?? undefined);
  return { provider: { ...provider, confidential: secret !== undefined }, secret };
}
