/** What one replica can change that another has cached. Each changes the outcome of a command in the session `s`. */
import type { Tenant } from '../support/tenant.js';

interface Change {
  name: string;
  command: string;
  prepare?: (tenant: Tenant) => Promise<unknown>;
  change: (tenant: Tenant) => Promise<unknown>;
  outcomes: [before: string, after: string | number];
}

const grant = async ({ agent, approver }: Tenant, choice: string) =>
  approver.answer(await agent.decide('rm -r x', { session: 's' }), choice);

export const changes: Change[] = [
  {
    name: 'a publication',
    command: 'make',
    change: ({ admin }) => admin.ok('PUT', '/v1/policy', { source: 'approvals: { deny: [make] }' }),
    outcomes: ['allow', 'deny'],
  },
  {
    name: 'a rollback',
    command: 'rm -r x',
    prepare: ({ publish }) => publish('command_allowlist: [rm -r x]'),
    change: ({ admin }) => admin.ok('POST', '/v1/policy/rollbacks', { revision: 0 }),
    outcomes: ['allow', 'ask'],
  },
  {
    name: 'a freeze',
    command: 'make',
    change: ({ admin }) => admin.ok('PUT', '/v1/fleets/default/freeze', {}),
    outcomes: ['allow', 'deny'],
  },
  {
    name: 'a revoked key',
    command: 'make',
    change: ({ admin, agent }) => admin.ok('DELETE', `/v1/keys/${agent.id}`),
    outcomes: ['allow', 401],
  },
  {
    name: 'a revoked key with a pending approval',
    command: 'make',
    prepare: ({ agent }) => agent.decide('rm -r x'),
    change: ({ admin, agent }) => admin.ok('DELETE', `/v1/keys/${agent.id}`),
    outcomes: ['allow', 401],
  },
  {
    name: 'a new grant',
    command: 'rm -r x',
    change: (tenant) => grant(tenant, 'always'),
    outcomes: ['ask', 'allow'],
  },
  {
    name: 'a revoked grant',
    command: 'rm -r x',
    prepare: (tenant) => grant(tenant, 'always'),
    change: async ({ admin }) => admin.ok('DELETE', `/v1/grants/${(await admin.ok('GET', '/v1/grants')).items[0].id}`),
    outcomes: ['allow', 'ask'],
  },
  {
    name: 'an ended session',
    command: 'rm -r x',
    prepare: (tenant) => grant(tenant, 'session'),
    change: ({ agent }) => agent.ok('DELETE', '/v1/sessions/s'),
    outcomes: ['allow', 'ask'],
  },
];
