import { expect, test } from 'vitest';
import { ownershipOf } from './ownership.js';

const [github, gitlab, own] = [
  'https://token.actions.githubusercontent.com',
  'https://gitlab.com',
  'https://ci.example.com',
];

test.each([
  {},
  { sub: '*' },
  { sub: 'repo:*' },
  { sub: 'repo*' },
  { sub: 'arn:aws:*' },
  { email: '*@gmail.com' },
  { email: '*@*.example.com' },
  { sub: 'repo:acme*' },
  { sub: 'repo:acm?/shop:*' },
  { sub: 'repo:*/shop:ref:refs/heads/main' },
  { sub: '*:environment:prod' },
  { sub: 'environment:prod' },
  { sub: 'project_path:*' },
  { sub: 'system:serviceaccount:*' },
  { sub: 'system:serviceaccount:*:default' },
  { repository: '*' },
  { repository: 'acme*' },
  { repository: '[a-z]cme/*' },
  { repository: ['acme/shop', '*/shop'] },
  { repository_owner: 'acme*' },
  { repository_owner_id: '4*' },
  { repository_owner: 'acme\n*' },
  { namespace_path: 'acme*' },
  { ref: 'refs/heads/main', environment: 'prod', workflow: 'deploy', event_name: 'push', ref_protected: true },
  { job_workflow_ref: 'acme/workflows/.github/workflows/deploy.yml@refs/heads/main' },
  { runner_id: 7, aud: 'gatehouse' },
  { 'kubernetes.io.serviceaccount.name': 'default' },
])("%j would match anybody's workload", (claims) => {
  for (const issuer of [github, gitlab, own])
    for (const jwks of [undefined, { keys: [] }]) expect(ownershipOf({ issuer, claims, jwks }), issuer).toBeUndefined();
});

test.each([
  { sub: 'organization:*' },
  { sub: 'spiffe://*' },
  { sub: 'https://github.com/*' },
  { sub: '100*' },
  { team: 'payments' },
])("%j will do only for an issuer of one's own", (claims) => {
  expect([undefined, { keys: [] }].map((jwks) => ownershipOf({ issuer: own, claims, jwks }))).toEqual([
    undefined,
    'name',
  ]);
});

test.each([
  [github, { repository_owner_id: 42 }, 'fixed'],
  [github, { repository: 'acme/*', repository_id: ['1', '2'] }, 'fixed'],
  [github, { sub: 'repo:acme@42/shop@7:*' }, 'fixed'],
  [github, { sub: 'repo:acme/*' }, 'name'],
  [github, { repository: 'acme/shop' }, 'name'],
  [github, { repository_owner: 'acme' }, 'name'],
  [github, { sub: 'anything else' }, undefined],
  [gitlab, { namespace_id: '9' }, 'fixed'],
  [gitlab, { namespace_path: 'acme' }, 'name'],
  [gitlab, { sub: 'project_path:acme/shop:ref_type:branch:ref:*' }, 'name'],
  [own, { sub: 'system:serviceaccount:agents:*' }, 'fixed'],
  [own, { 'kubernetes.io.namespace': 'agents' }, 'fixed'],
  [own, { sub: 'spiffe://example.com/ci/*' }, 'name'],
  [own, { sub: '1004711' }, 'fixed'],
  [own, { email: '*@acme.iam.gserviceaccount.com' }, 'name'],
  [own, { organization_slug: 'acme' }, 'fixed'],
])('%s with %j: %s', (issuer, claims, ownership) => {
  expect(ownershipOf({ issuer, claims })).toBe(ownership);
});
