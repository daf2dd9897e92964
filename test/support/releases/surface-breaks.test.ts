import { describe, expect, test } from 'vitest';
import { Release } from './releases.js';
import { breaksOf } from './surface-breaks.js';

const release = new Release('0.1.0');

/** What an edit to one part of the real surface breaks. */
function breaksAfter(part, edit) {
  const edited = release.json(`${part}.json`);
  edit(edited);
  return breaksOf[part](release.json(`${part}.json`), edited);
}

const schemaOf = ({ content }) => content['application/json'].schema;
const decide = ({ paths }) => paths['/v1/decisions'].post;
const limit = ({ paths }) => paths['/v1/events'].get.parameters.find(({ name }) => name === 'limit');
const create = (commands) => commands['gatehouse keys create'];

const edits = {
  openapi: [
    ['GET /v1/grants: is gone', ({ paths }) => delete paths['/v1/grants']],
    ['GET /v1/events parameters.query.limit: is gone', (api) => (limit(api).name = 'size')],
    ['GET /v1/events parameters.query.limit: has become required', (api) => (limit(api).required = true)],
    ['POST /v1/decisions body.yolo: is gone', (api) => delete schemaOf(decide(api).requestBody).properties.yolo],
    [
      'POST /v1/decisions body.agent: has become required',
      (api) => schemaOf(decide(api).requestBody).required.push('agent'),
    ],
    [
      'POST /v1/decisions answer 200.verdict: has become optional',
      (api) => schemaOf(decide(api).responses[200]).required.shift(),
    ],
    ['POST /v1/decisions answer 200: is gone', (api) => delete decide(api).responses[200]],
    ['POST /v1/decisions role agent: is gone', (api) => (decide(api)['x-roles'] = ['admin'])],
    [
      'DELETE /v1/sign-in body: has become required',
      ({ paths }) => (paths['/v1/sign-in'].delete.requestBody = { required: true }),
    ],
  ],
  'policy.schema': [
    ['policy.approvals.cron_mode: is gone', ({ properties }) => delete properties.approvals.properties.cron_mode],
    [
      'policy.approvals.mode: the value false is gone',
      ({ properties }) => properties.approvals.properties.mode.enum.pop(),
    ],
  ],
  commands: [
    ['gatehouse keys revoke: is gone', (commands) => delete commands['gatehouse keys revoke']],
    ['gatehouse keys create --fleet: is gone', (commands) => delete create(commands).flags['--fleet']],
    ['gatehouse keys create --fleet: has become required', (all) => (create(all).flags['--fleet'].required = true)],
    ['gatehouse keys create --fleet: takes only some values', (all) => (create(all).flags['--fleet'].choices = ['a'])],
    ['gatehouse keys create --role agent: is gone', (all) => create(all).flags['--role'].choices.pop()],
    ['gatehouse keys create --role: "default" has changed', (all) => (create(all).flags['--role'].default = 'admin')],
    ['gatehouse keys create --json: "takes" has changed', (all) => (create(all).flags['--json'].takes = 'a value')],
    ['gatehouse keys create argument 2: has become required', (all) => create(all).arguments.push({ required: true })],
    ['gatehouse keys: does not run "list" by default', (all) => delete all['gatehouse keys'].default_command],
  ],
  exports: [
    ['entry ./engine: is gone', (entries) => delete entries['./engine']],
    ['entry . allOf: is gone', (entries) => delete entries['.'].values.allOf],
    ['entry . type Refusal: is gone', (entries) => delete entries['.'].types.Refusal],
    ['entry . createClient().guard: is gone', (entries) => delete entries['.'].types.Client.properties.guard],
    ['entry . createClient().1.key: has become required', (all) => all['.'].types.ClientOptions.required.push('key')],
  ],
  migrations: [
    ['0010-expiry: is gone', (migrations) => migrations.pop()],
    ['0001-log: has been edited', (migrations) => migrations.push({ name: '0001-log', sha256: 'another' })],
  ],
  settings: [['GATEHOUSE_DATABASE_POOL: is gone', (names) => names.shift()]],
  rules: [['delete.recursive: is gone', (ids) => ids.splice(ids.indexOf('delete.recursive'), 1)]],
  'entry-points': [['./package.json: is gone', (names) => names.pop()]],
};

describe.each(Object.keys(breaksOf))('%s', (part) => {
  test('nothing breaks while nothing changes', () => {
    expect(breaksAfter(part, () => {})).toEqual([]);
  });

  test.each(edits[part])('%s', (message, edit) => {
    expect(breaksAfter(part, edit)).toContain(message);
  });
});

test('a path’s parameter may be renamed', () => {
  const renamed = breaksAfter('openapi', ({ paths }) => {
    paths['/v1/grants/{grant}'] = paths['/v1/grants/{id}'];
    paths['/v1/grants/{grant}'].delete.parameters[0].name = 'grant';
    delete paths['/v1/grants/{id}'];
  });
  expect(renamed).toEqual([]);
});
