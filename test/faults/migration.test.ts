/** A migration that commits while an older replica is appending. */
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { fence } from '../../libs/platform/database/migrations/0011-fence.js';
import { answering } from '../../libs/platform/database/migrations/0012-approvals.js';
import { oldWorkers } from '../../libs/platform/database/migrations/0013-old-workers.js';
import { approvalIds } from '../../libs/platform/database/migrations/0014-approval-ids.js';
import { draft, payloadOf } from '../../libs/platform/event-log/append.js';
import { systemActor } from '../../libs/platform/event-log/event.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { releases } from '../support/releases/releases.js';
import { loadStore } from '../support/releases/stores.js';

test.skipIf(!hasProduction)('a decision that waits for migration 0014 names its approval', async () => {
  const firstRelease = releases.find(({ version }) => version === '0.1.0');
  const installation = await loadStore.production(firstRelease, {});
  onTestFinished(() => installation.destroy());
  await installation.sql(fence + answering + oldWorkers);
  // However slow this machine is, the append outlasts the migration.
  await installation.sql(
    `alter function append_events(uuid, integer, uuid, jsonb, boolean, timestamptz) set lock_timeout = 0`,
  );
  const [migrator, replica] = [0, 1].map(() => new pg.Client(installation.env.GATEHOUSE_DATABASE_URL));
  for (const client of [migrator, replica]) await client.connect();
  for (const client of [migrator, replica]) onTestFinished(() => client.end());

  const [{ tenant_id, data }] = await installation.sql(`select tenant_id, data from events where data ? 'approval'`);
  function append(approvalId) {
    const asked = { ...data, approval: { id: approvalId, timeout: 60 } };
    const events = [{ id: randomUUID(), type: 'decision.made', version: 1, data: asked }];
    const payload = payloadOf([draft({ actor: systemActor, events })]);
    return replica.query('select append_events($1, 2, null, $2, true, null)', [tenant_id, payload]);
  }
  // A running replica's connection has the function's statements planned already.
  await append(randomUUID());

  await migrator.query(`begin; ${approvalIds}`);
  const approvalId = randomUUID();
  const appended = append(approvalId);
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await eventually(async () => (await installation.sql(waiting)).length > 0);
  await migrator.query('commit');
  await appended;

  const newest = 'select approval_id from decisions where tenant_id = $1 order by seq desc limit 1';
  expect(await installation.sql(newest, [tenant_id])).toEqual([{ approval_id: approvalId }]);
});
