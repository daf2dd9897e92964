/** Wires up tenancy. */
import { Module } from '@nestjs/common';
import { EventLog } from '#platform';
import { Authenticator } from './authenticator.js';
import { ChangeFleetHandler, LabelFleetHandler, ListFleetsHandler, ListFreezesHandler } from './fleets.js';
import { IssueKeyHandler, ListKeysHandler, RevokeKeyHandler } from './keys.js';
import { tenancyProjection } from './projection.js';
import { RefusedKeys } from './refused-keys.js';
import { SignIns } from './sign-ins.js';
import { CreateTenantHandler, ListTenantsHandler, RecoverTenantHandler } from './tenants.js';

@Module({
  providers: [
    Authenticator,
    RefusedKeys,
    SignIns,
    CreateTenantHandler,
    RecoverTenantHandler,
    ListTenantsHandler,
    ChangeFleetHandler,
    LabelFleetHandler,
    ListFleetsHandler,
    ListFreezesHandler,
    IssueKeyHandler,
    RevokeKeyHandler,
    ListKeysHandler,
  ],
  exports: [Authenticator, RefusedKeys, SignIns],
})
export class TenancyModule {
  constructor(log: EventLog) {
    log.project(tenancyProjection);
  }
}
