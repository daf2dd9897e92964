/** The operator lists the root keys and rotates them, and an auditor lists the signing keys that they give. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { DatedSigningKey, Page, RootKeyState, Rotation } from '#contract';
import { Database, EventLog, KeyRotation, Vault } from '#platform';
import { Telemetry } from '#telemetry';
import { CallerQuery, requireLivingTenant } from '#tenancy';
import { Signer } from '../chain/signer.js';
import { TenantRotations } from './tenant-rotations.js';

const tenantsAtOnce = 4;

export class ListRootKeys extends Query<Page<RootKeyState>> {}

@QueryHandler(ListRootKeys)
export class ListRootKeysHandler implements IQueryHandler<ListRootKeys> {
  constructor(private readonly vault: Vault) {}

  async execute(): Promise<Page<RootKeyState>> {
    const { keys, current } = this.vault;
    const items = keys.map(({ number, startedAt, retiredAt }): RootKeyState => ({
      number,
      state: number < current.number ? 'retired' : number === current.number ? 'current' : 'waiting',
      started_at: startedAt,
      retired_at: retiredAt,
    }));
    return { items, next: null };
  }
}

export class RotateRootKey extends Command<Rotation> {}

@CommandHandler(RotateRootKey)
export class RotateRootKeyHandler implements ICommandHandler<RotateRootKey> {
  constructor(
    private readonly log: EventLog,
    private readonly rotation: KeyRotation,
    private readonly tenants: TenantRotations,
    private readonly telemetry: Telemetry,
  ) {}

  async execute(): Promise<Rotation> {
    // First, since shutting out the old replicas cannot be undone.
    await this.rotation.checkSecret();
    await this.tenants.fenceOldReplicas();
    const number = await this.rotation.rotate();
    const tenantIds = await this.log.tenantIds();
    const pending_tenants: string[] = [];
    await pLimit(tenantsAtOnce).map(tenantIds, (tenant) =>
      this.tenants.record(tenant).catch((err: unknown) => {
        pending_tenants.push(tenant);
        this.telemetry.logger.warn({ err, tenant }, "could not record a rotation of the root key in a tenant's log");
      }),
    );
    return { number, tenants: tenantIds.length - pending_tenants.length, pending_tenants };
  }
}

export class ListSigningKeys extends CallerQuery<Page<DatedSigningKey>> {}

@QueryHandler(ListSigningKeys)
export class ListSigningKeysHandler implements IQueryHandler<ListSigningKeys> {
  constructor(
    private readonly database: Database,
    private readonly rotation: KeyRotation,
    private readonly signer: Signer,
  ) {}

  async execute({ caller: { tenantId } }: ListSigningKeys): Promise<Page<DatedSigningKey>> {
    const { created_at } = await this.database.tenant(tenantId, requireLivingTenant);
    return { items: this.signer.keysSince(tenantId, Date.parse(created_at) - this.rotation.lag), next: null };
  }
}
