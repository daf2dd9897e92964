/** A tenant whose people sign in through the test's provider. */
import { Visitor, type useProvider } from './provider.js';
import type { Tenant } from './tenant.js';

export const usualRoles = [
  { group: 'security', role: 'admin' },
  { group: 'sre', role: 'approver' },
  { group: 'audit', role: 'auditor' },
  { group: 'web-leads', role: 'admin', fleet: 'web' },
  { group: 'engineering', role: 'developer', fleet: 'web' },
];

export async function withSignIn(tenant: Tenant, provider: ReturnType<typeof useProvider>, more: object = {}) {
  const { id, admin } = tenant;
  await admin.ok('POST', '/v1/fleets', { name: 'web' });
  const sign_in = provider.client((await admin.ok('GET', '/v1/identity')).redirect_uri, usualRoles);
  await admin.ok('PUT', '/v1/identity', { sign_in, ...more });

  const account = (name: string, groups: string[], claims: object = {}) =>
    provider.accounts.set(name, { email: `${name}@example.com`, email_verified: true, groups, ...claims });
  async function person(name: string, groups: string[], { query = '', ...claims }: Record<string, any> = {}) {
    account(name, groups, claims);
    const visitor = new Visitor(admin.url);
    const refused = await visitor.signIn(id, name, query);
    if (refused) throw new Error(`${name} was refused: ${refused}`);
    return visitor;
  }
  return { ...tenant, sign_in, account, person };
}
