/** Tenants, their fleets, and the keys, sign-ins and workloads' tokens that say who is calling. */
export { Authenticator } from './authenticator.js';
export {
  defaultFleet,
  fleetInView,
  isSingleSignOn,
  operatorActor,
  requireFleetAccess,
  type Caller,
  type Principal,
} from './caller.js';
export { ChangeTenant } from './change-tenant.js';
export { CloseFleet } from './close-fleet.js';
export { DeleteTenant, TenantDeletion } from './delete-tenant.js';
export { fleetClosed, fleetFrozen, keyRevoked, tenantSuspended } from './events.js';
export { ChangeFleet, LabelFleet, ListFleets, ListFreezes } from './fleets.js';
export { ChangeIdentitySettings, GetIdentitySettings, ListRoles } from './identity/administration.js';
export { dutiesAreSeparated, groupsToStore, requireNotSeparated } from './identity/duties.js';
export { identityChanged } from './identity/events.js';
export { RefusedAttempt } from './identity/refused-attempts.js';
export { TestIssuers } from './identity/test-issuers.js';
export { LastRequests } from './inventory/last-requests.js';
export { ListAgents } from './inventory/list-agents.js';
export { IssueKey, ListKeys, RevokeKey } from './keys.js';
export { GetLimits } from './limits.js';
export * from './messages.js';
export { findRightsToApprove } from './people/approving.js';
export { DeviceSignIns } from './people/device-sign-ins.js';
export { EndAccess } from './people/ending.js';
export { accessEnded, personSignedIn } from './people/events.js';
export { Holder, isSameHolder, isSameParty, Party } from './people/holders.js';
export { ListPeople } from './people/list-people.js';
export { IssueOwnKey, RevokeOwnKey } from './people/own-keys.js';
export { findAnswerer, findNamedAnswerer, findRequester } from './people/parties.js';
export { requirePerson } from './people/repository.js';
export { attemptSeconds, SingleSignOn } from './people/single-sign-on.js';
export { RefusedKey, RefusedKeys } from './refused-keys.js';
export {
  aboutFleet,
  approverRevokedAt,
  findDefaultRuleset,
  findFleet,
  findFleetHistory,
  findFleets,
  findKey,
  findKeyName,
  findRevocationTime,
  inFleet,
  isOfWorkload,
  keyIsRevoked,
  labelsOfKey,
} from './repository.js';
export { SignIns, signInSeconds } from './sign-ins.js';
export { rootKeyRotated } from './root-key-events.js';
export { findLivingTenant, holdTenant, refuseUnlessActive, requireLivingTenant, Suspended } from './standing.js';
export { TenancyModule } from './tenancy.module.js';
export { CreateTenant, GetTenant, ListTenants, RecoverTenant } from './tenants.js';
export { looksLikeKey } from './tokens.js';
export { workloadEnded } from './workloads/events.js';
export { ExchangeToken } from './workloads/exchange-token.js';
