/** One round of load. On Gatehouse a call is a decision, for an ask a long poll and an answer, and then a report. */
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Target } from '../service/load.js';
import { atRate, Pool, Tally } from './open-loop.js';
import type { Calls } from './workload.js';

/** Milliseconds that a command runs, and that an approver thinks. */
const takes = { command: 100, approver: 1000 };

function http(method: string, path: string, key?: string, body?: object, ...headers: string[]) {
  const json = body ? JSON.stringify(body) : '';
  const content = body ? ['Content-Type: application/json', `Content-Length: ${Buffer.byteLength(json)}`] : [];
  const head = [`${method} ${path} HTTP/1.1`, 'Host: 127.0.0.1', `Authorization: Bearer ${key}`];
  return [...head, ...content, ...headers, '', json].join('\r\n');
}

export async function gatehouseRound(url: string, calls: Calls, rate: number, seconds: number) {
  // Long polls have connections of their own, which they would otherwise keep from decisions.
  const [pool, polls] = await Promise.all([Pool.to(url), Pool.to(url)]);
  const tallies = { decision: new Tally(), outcome: new Tally(), answer: new Tally(), 'long poll': new Tally() };
  const seen = { asks: 0, approved: 0, denials: 0 };

  async function sendAfter(milliseconds: number, request: string, tally: Tally) {
    const due = performance.now() + milliseconds;
    await setTimeout(milliseconds);
    return pool.send(request, Math.min(due, performance.now()), tally);
  }

  /** A long poll is timed from when its answer was due. */
  async function isApproved(id: string, agentKey?: string, approverKey?: string) {
    seen.asks++;
    const poll = http('GET', `/v1/approvals/${id}?wait=30`, agentKey);
    const answer = http('POST', `/v1/approvals/${id}/answer`, approverKey, { choice: 'once' });
    const [approval] = await Promise.all([
      polls.send(poll, performance.now() + takes.approver, tallies['long poll']),
      sendAfter(takes.approver, answer, tallies.answer),
    ]);
    if (!approval || JSON.parse(approval).status !== 'approved') return false;
    seen.approved++;
    return true;
  }

  const lateness = await atRate(rate, seconds, async (due) => {
    const { agent, request } = calls.next().value!;
    const { key } = agent.api;
    const question = http('POST', '/v1/decisions', key, request, `Idempotency-Key: ${randomUUID()}`);
    const decision = await pool.send(question, due, tallies.decision);
    if (!decision) return;
    const { verdict, approval } = JSON.parse(decision);
    if (verdict === 'deny') seen.denials++;
    const mayRun =
      verdict === 'ask' ? await isApproved(approval.id, key, agent.tenant.approver.key) : verdict === 'allow';
    const { call_id, session, action } = request;
    const report = { call_id, session, action, ...(mayRun ? { status: 'ran', exit_code: 0 } : { status: 'skipped' }) };
    await sendAfter(takes.command, http('POST', '/v1/outcomes', key, report), tallies.outcome);
  });
  pool.close();
  polls.close();
  return { tallies, seen, lateness };
}

export type Round = Awaited<ReturnType<typeof gatehouseRound>>;

export async function opaRound({ url, requests }: Target, rate: number, seconds: number) {
  const pool = await Pool.to(url);
  const decision = new Tally();
  let turn = 0;
  const lateness = await atRate(rate, seconds, (due) => pool.send(requests[turn++ % requests.length], due, decision));
  pool.close();
  return { decision, lateness };
}
