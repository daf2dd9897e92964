/** Imports point one way: apps → contexts and hosts → platform and policy → engine. */
const contexts = [
  'outbound',
  'tenancy',
  'sessions',
  'publishing',
  'approvals',
  'decisions',
  'outcomes',
  'notifications',
  'compliance',
  'outages',
  'sinks',
  'suggestions',
];

/** Lowest first: a library imports only those before it. */
const order = [
  'contract',
  'engine',
  'policy',
  'client',
  'platform',
  'hosts',
  ...contexts.map((name) => `contexts/${name}`),
];

/** The contexts that a decision rests on also read its record, so any of them may import that declaration. */
const decisionEvent = '^libs/contexts/decisions/events\\.ts$';

const libs = (names) => `^libs/(${names.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...order.map((name, at) =>
      rule(
        `${name}-imports-downwards`,
        { path: libs([name]) },
        {
          path: '^(apps|libs)/',
          pathNot: [libs(order.slice(0, at + 1)), ...(name.startsWith('contexts/') ? [decisionEvent] : [])],
        },
      ),
    ),
    rule(
      'pure-libraries-do-no-io',
      { path: libs(['contract', 'engine', 'policy']) },
      {
        path: '^(node:)?(fs|net|dns|https?|child_process|worker_threads)(/|$)|node_modules/(@nestjs|kysely|pg|ioredis)/',
      },
    ),
    rule(
      'adapters-load-no-server-code',
      { path: libs(['adapters']) },
      { path: '^(apps|libs)/', pathNot: libs(['contract', 'engine', 'client', 'platform/files', 'hosts', 'adapters']) },
    ),
    rule('platform-knows-no-domain', { path: libs(['platform']) }, { path: libs(['engine', 'policy', 'client']) }),
    rule('api-has-no-sql', { path: '^apps/api/' }, { path: 'node_modules/(kysely|pg)/' }),
    rule(
      'console-uses-the-public-api',
      { path: '^apps/console/' },
      { path: '^(apps|libs)/', pathNot: `^apps/console/|${libs(['client', 'contract'])}` },
    ),
    rule('no-cycles', {}, { circular: true }),
    rule('no-unresolved', {}, { couldNotResolve: true }),
  ],
  options: {
    // Type-only imports count too, for cycles and for the order of libraries.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['gatehouse-source', 'import', 'require', 'node', 'default'],
    },
  },
};
