/** Builds a history of answers, and mines it. */
import { eventually } from './programs.js';
import type { Api, Tenant } from './tenant.js';

export async function answerEach(
  { agent, approver }: Pick<Tenant, 'agent' | 'approver'>,
  commands: string[],
  choice = 'once',
) {
  const decisions = [];
  for (const command of commands) {
    const decision = await agent.decide(command);
    await approver.ok('POST', `/v1/approvals/${decision.approval.id}/answer`, { choice });
    decisions.push(decision);
  }
  return decisions;
}

export const runOf = (admin: Api, { id }: { id: string }) => admin.ok('GET', `/v1/suggestions/runs/${id}`);

export const finished = (admin: Api, run: { id: string }, seconds?: number) =>
  eventually(async () => (await runOf(admin, run)).status === 'done', seconds);

export const listed = async (admin: Api, query = '') => (await admin.ok('GET', `/v1/suggestions?${query}`)).items;

export async function mined(admin: Api, query = '') {
  await finished(admin, await admin.ok('POST', '/v1/suggestions/runs'));
  return listed(admin, query);
}
