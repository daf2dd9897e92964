/** Tenants, their fleets, and the keys that name who is calling. */
export { Authenticator } from './authenticator.js';
export { fleetInView, operatorActor, requireFleetAccess, type Caller, type Principal } from './caller.js';
export { fleetFrozen, keyRevoked } from './events.js';
export { ChangeFleet, LabelFleet, ListFleets, ListFreezes } from './fleets.js';
export { defaultFleet, IssueKey, ListKeys, RevokeKey } from './keys.js';
export * from './messages.js';
export { RefusedKey, RefusedKeys } from './refused-keys.js';
export {
  aboutFleet,
  approverRevokedAt,
  findDefaultRuleset,
  findFleet,
  findFleets,
  findKey,
  inFleet,
  keyIsRevoked,
  labelsOfKey,
} from './repository.js';
export { SignIns, signInSeconds } from './sign-ins.js';
export { TenancyModule } from './tenancy.module.js';
export { CreateTenant, ListTenants, RecoverTenant } from './tenants.js';
export { looksLikeKey } from './tokens.js';
