/** A person who answers whatever comes next. */
import { eventually } from '../../support/programs.js';
import type { Tenant } from '../../support/tenant.js';

export const pending = async ({ approver }: Tenant) => (await approver.ok('GET', '/v1/approvals?status=pending')).items;

export const withdrawn = async ({ approver }: Tenant) =>
  (await approver.ok('GET', '/v1/approvals?status=withdrawn')).items;

export async function answerNext(tenant: Tenant, choice: string, more = {}) {
  const approval = await eventually(async () => (await pending(tenant))[0]);
  await tenant.approver.answer({ approval }, choice, more);
  return approval;
}

export const decisions = async ({ auditor }: Tenant) => (await auditor.events('decision.made')).map(({ data }) => data);
