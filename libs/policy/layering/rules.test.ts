import { expect, test } from 'vitest';
import { effectOf } from './rules.js';

const asking = (approval) => ({
  id: 'a',
  source: 'org',
  verdict: 'ask',
  match: {},
  approval: approval && { count: 1, ...approval },
});

test.each([
  [undefined, { count: 2 }],
  [undefined, { by: ['sre'] }],
  [{ by: ['sre', 'dba'] }, { by: ['SRE'] }],
  [{}, { choices: ['once', 'session'] }],
  [{ max_grant: 7200 }, { max_grant: 3600 }],
  [{ host_ask: true }, {}],
  [{}, { host_ask: false }],
])('an approval of %j is looser than one of %j', (loose, tight) => {
  expect([effectOf(asking(loose), asking(tight)), effectOf(asking(tight), asking(loose))]).toEqual([
    'tightens',
    'loosens',
  ]);
});
