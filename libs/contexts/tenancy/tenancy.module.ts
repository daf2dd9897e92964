/** Wires up tenancy. */
import { Module } from '@nestjs/common';
import { OutboundModule } from '#outbound';
import { EventLog, TenantRemoval } from '#platform';
import { Authenticator } from './authenticator.js';
import { ChangeTenantHandler } from './change-tenant.js';
import { CloseFleetHandler } from './close-fleet.js';
import { DeleteTenantHandler, TenantDeletion } from './delete-tenant.js';
import { ChangeFleetHandler, LabelFleetHandler, ListFleetsHandler, ListFreezesHandler } from './fleets.js';
import {
  ChangeIdentitySettingsHandler,
  GetIdentitySettingsHandler,
  ListRolesHandler,
} from './identity/administration.js';
import { ClientSecrets } from './identity/client-secrets.js';
import { Issuers } from './identity/issuers.js';
import { RefusedAttempts } from './identity/refused-attempts.js';
import { settingsProjection } from './identity/settings.js';
import { TestIssuersHandler } from './identity/test-issuers.js';
import { LastRequests } from './inventory/last-requests.js';
import { ListAgentsHandler } from './inventory/list-agents.js';
import { IssueKeyHandler, ListKeysHandler, RevokeKeyHandler } from './keys.js';
import { GetLimitsHandler } from './limits.js';
import { freezeAfterLoss } from './lost-restrictions.js';
import { CodeFlow } from './people/code-flow.js';
import { DeviceSignIns } from './people/device-sign-ins.js';
import { EndAccessHandler } from './people/ending.js';
import { ListPeopleHandler } from './people/list-people.js';
import { IssueOwnKeyHandler, RevokeOwnKeyHandler } from './people/own-keys.js';
import { peopleProjection } from './people/projection.js';
import { SingleSignOn } from './people/single-sign-on.js';
import { tenancyProjection } from './projection.js';
import { RefusedKeys } from './refused-keys.js';
import { SignIns } from './sign-ins.js';
import { KeySweep } from './sweep.js';
import { CreateTenantHandler, GetTenantHandler, ListTenantsHandler, RecoverTenantHandler } from './tenants.js';
import { ExchangeTokenHandler } from './workloads/exchange-token.js';

const services = [Authenticator, RefusedKeys, SignIns, SingleSignOn, DeviceSignIns, LastRequests, TenantDeletion];

@Module({
  imports: [OutboundModule],
  providers: [
    ...services,
    ClientSecrets,
    CodeFlow,
    Issuers,
    RefusedAttempts,
    KeySweep,
    TenantRemoval,
    CreateTenantHandler,
    RecoverTenantHandler,
    ListTenantsHandler,
    GetTenantHandler,
    ChangeTenantHandler,
    DeleteTenantHandler,
    GetLimitsHandler,
    ChangeFleetHandler,
    CloseFleetHandler,
    LabelFleetHandler,
    ListFleetsHandler,
    ListFreezesHandler,
    IssueKeyHandler,
    RevokeKeyHandler,
    ListKeysHandler,
    GetIdentitySettingsHandler,
    ChangeIdentitySettingsHandler,
    TestIssuersHandler,
    ListRolesHandler,
    ListPeopleHandler,
    EndAccessHandler,
    IssueOwnKeyHandler,
    RevokeOwnKeyHandler,
    ExchangeTokenHandler,
    ListAgentsHandler,
  ],
  exports: services,
})
export class TenancyModule {
  constructor(log: EventLog) {
    for (const projection of [tenancyProjection, settingsProjection, peopleProjection]) log.project(projection);
    log.react(freezeAfterLoss);
  }
}
