/** Fills a tenant's log in Postgres far faster than the API could, with a chain that verifies. */
import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { v7 } from 'uuid';
import type { LogEvent } from '#contract';
import { canonicalJson, digestOf, genesisHash, hashOf } from '#platform/hash';
import type { Installation } from '../support/installation.js';
import type { Tenant } from '../support/tenant.js';

const day = 86_400_000;
const eventsPerInsert = 5000;

/** A command, and the answer that it gets if it asks. */
export type Work = [command: string, choice?: 'once' | 'deny'];

const routine = [
  'ls -la src',
  'git status --short',
  'npm test -- --run',
  'cat package.json',
  'grep -rn TODO src',
  'git diff HEAD~1',
  'make build',
  'docker ps',
];

/** About one decision in twenty asks. */
const everyday: Work[] = [
  ...Array.from({ length: 92 }, (_, n): Work => [routine[n % routine.length]]),
  ['systemctl restart web'],
  ['systemctl restart worker'],
  ['docker restart cache'],
  ['rm -rf ./build'],
  ['git push --force origin main', 'deny'],
  ['mkfs.ext4 /dev/sda1'],
];

async function asOwner<T>(installation: Installation, work: (client: pg.Client) => Promise<T>) {
  const client = new pg.Client({ connectionString: installation.env.GATEHOUSE_DATABASE_URL });
  await client.connect();
  await client.query(`set synchronous_commit = off; set citus.propagate_set_commands = local`);
  return work(client).finally(() => client.end());
}

const insertEvents = `insert into events select * from json_populate_recordset(null::events, $1)`;
const moveHead = `update heads set seq = $1, hash = $2, at = $3 where tenant_id = $4`;

/** Changes a short log's events and hashes all of it again, as only the database's owner can. */
export function rewriteLog(installation: Installation, tenantId: string, change: (event: LogEvent) => LogEvent) {
  return asOwner(installation, async (client) => {
    await client.query(`begin; set local session_replication_role = replica`);
    const { rows } = await client.query(
      `with old as (delete from events where tenant_id = $1 returning *) select * from old order by seq`,
      [tenantId],
    );
    let prev_hash = genesisHash;
    const events = rows.map((row) => {
      const event = { ...change({ ...row, seq: Number(row.seq), at: row.at.toISOString() }), prev_hash };
      if (event.salt !== null) event.digest = digestOf(event.salt, canonicalJson(event.data));
      prev_hash = event.hash = hashOf(event);
      return event;
    });
    await client.query(insertEvents, [JSON.stringify(events)]);
    await client.query(moveHead, [events.length, prev_hash, events.at(-1)!.at, tenantId]);
    await client.query('commit');
  });
}

/** Moves everything that a tenant has done into the past. No worker may have signed a checkpoint of it yet. */
export async function backdate(installation: Installation, tenantId: string, days: number) {
  await rewriteLog(installation, tenantId, (event) => ({
    ...event,
    at: new Date(Date.parse(event.at) - days * day).toISOString(),
  }));
  const times = {
    decisions: ['at'],
    approvals: ['created_at', 'expires_at', 'settled_at'],
    grants: ['created_at', 'last_used_at'],
    owed_jobs: ['due_at'],
  };
  for (const [table, columns] of Object.entries(times)) {
    // Citus takes only immutable functions of a column.
    const moved = columns.map(
      (column) => `${column} = timezone('UTC', timezone('UTC', ${column}) - make_interval(hours => 24 * $2))`,
    );
    await installation.sql(`update ${table} set ${moved.join()} where tenant_id = $1`, [tenantId, days]);
  }
}

/** Plays the work through the API once, so that the copies are whatever the server really writes. */
async function episodesOf(tenant: Tenant, work: Work[]): Promise<LogEvent[][]> {
  const approvers = [tenant.approver, await tenant.key({ role: 'approver', name: 'second-approver' })];
  const episodes = new Map<string, LogEvent[]>();
  for (const [command, choice = 'once'] of work) {
    if (episodes.has(command + choice)) continue;
    const decision = await tenant.agent.decide(command, { agent: `ci-${episodes.size % 4}`, session: 'seed' });
    if (decision.approval) await approvers[episodes.size % 2].answer(decision, choice);
    episodes.set(command + choice, (await tenant.auditor.ok('GET', `/v1/decisions/${decision.id}`)).events);
  }
  return work.map(([command, choice = 'once']) => episodes.get(command + choice)!);
}

/** The same events under new ids, with the references between them kept. A session has 40 decisions. */
function copier(episode: LogEvent[]) {
  const texts = episode.map(({ data }) => canonicalJson(data));
  return (msecs: number, turn: number) => {
    const ids = episode.map(() => v7({ msecs }));
    return episode.map(({ type, version, actor }, index) => ({
      id: ids[index],
      type,
      version,
      actor,
      stream: index > 0 ? `approval:${ids[1]}` : null,
      json: episode
        .reduce((text, { id }, other) => text.replaceAll(id, ids[other]), texts[index])
        .replace('"session":"seed"', `"session":"seed-${Math.floor(turn / 40)}"`),
    }));
  };
}

const projectDecisions = `
  insert into decisions select (decision_of(row(events.*)::events)).* from events
  where tenant_id = $2 and seq > $1 and type = 'decision.made'`;

const projectApprovals = `
  insert into approvals (tenant_id, id, seq, decision_id, fleet, key_id, status, created_at, expires_at, settled_at, settled_seq, choice, answered_by,
    fingerprint, first_covers)
  select tenant_id, opened.id, opened.seq, (opened.data->>'decision_id')::uuid, opened.data->>'fleet', (opened.actor->>'key_id')::uuid,
    settled.data->>'status', opened.at, opened.at + (opened.data->>'timeout')::float * interval '1 second',
    settled.at, settled.seq, settled.data->>'choice', settled.actor, opened.data->>'fingerprint',
    array_remove(array[opened.data#>>'{questions,0,covers,exact}', opened.data#>>'{questions,0,covers,rule}'], null)
  from events opened join events settled using (tenant_id, stream)
  where tenant_id = $2 and opened.seq > $1 and opened.type = 'approval.opened' and settled.type = 'approval.settled'`;

/**
 * Grows a new tenant's log to `events`, or up to two more, spread evenly over the last `days`.
 * It needs a superuser, and no worker that could sign a checkpoint meanwhile.
 */
export async function seedLog(
  installation: Installation,
  tenant: Tenant,
  { events, days = 30, work = everyday }: { events: number; days?: number; work?: Work[] },
) {
  const copiers = (await episodesOf(tenant, work)).map(copier);
  await backdate(installation, tenant.id, days);
  await asOwner(installation, async (client) => {
    const [head] = (await client.query(`select * from heads where tenant_id = $1`, [tenant.id])).rows;
    const before = Number(head.seq);
    const step = (Date.now() - head.at.getTime()) / (events - before + 3);
    const timeOf = (seq: number) => new Date(head.at.getTime() + Math.floor((seq - before) * step));
    let [seq, hash, turn] = [before, head.hash, 0];
    let inserting: Promise<unknown> = Promise.resolve();
    while (seq < events) {
      const salts = randomBytes(16 * (eventsPerInsert + 2));
      const rows: string[] = [];
      while (seq < events && rows.length < eventsPerInsert) {
        for (const { json, ...copy } of copiers[turn++ % copiers.length](timeOf(seq).getTime(), turn)) {
          const salt = salts.toString('hex', 16 * rows.length, 16 * rows.length + 16);
          const event = {
            ...copy,
            seq: ++seq,
            at: timeOf(seq).toISOString(),
            digest: digestOf(salt, json),
            prev_hash: hash,
          };
          hash = hashOf(event);
          rows.push(`{"data":${json},${JSON.stringify({ ...event, tenant_id: tenant.id, salt, hash }).slice(1)}`);
        }
      }
      await inserting;
      inserting = client.query(insertEvents, [`[${rows.join()}]`]);
    }
    await inserting;
    await client.query(moveHead, [seq, hash, timeOf(seq), tenant.id]);
    await client.query('analyze events');
    await client.query(projectDecisions, [before, tenant.id]);
    await client.query(projectApprovals, [before, tenant.id]);
    // The trigger indexes each.
    await client.query('update approvals set status = status where tenant_id = $1', [tenant.id]);
    await client.query('analyze decisions, approvals, approval_terms');
  });
}
