/** The tenant that an adapter under test asks, and what its log then says. */
import { expect, onTestFinished, vi } from 'vitest';
import { actionText } from '#contract';
import { scratchFolder } from '../../support/programs.js';
import type { TestService } from '../../support/service.js';
import type { Tenant } from '../../support/tenant.js';
import { decisions } from '../agents/approver.js';

const policy = `
approvals: { deny: ["touch denied*"], ask: ["touch asked*"] }
security: { tools: { deny: ["*/delete_*"] } }
rules:
  - { id: locked, match: { path: ["**/locked/**"] }, verdict: deny }
  - { id: on-trial, match: { command: "touch monitored*" }, verdict: deny, mode: monitor }
`;

/** For the length of a test, the adapters' variables name it. */
export async function connectedTenant(service: TestService) {
  const tenant = await service.tenant();
  await tenant.publish(policy);
  vi.stubEnv('GATEHOUSE_URL', service.url).stubEnv('GATEHOUSE_KEY', tenant.agent.key);
  vi.stubEnv('XDG_CONFIG_HOME', scratchFolder('config'));
  onTestFinished(() => void vi.unstubAllEnvs());
  return tenant;
}

export const requests = async (tenant: Tenant) => (await decisions(tenant)).map(({ request }) => request);

const logged = async ({ auditor }: Tenant) => (await auditor.ok('GET', '/v1/decisions?order=asc')).items;

export const discrepancies = async ({ auditor }: Tenant) => (await auditor.ok('GET', '/v1/discrepancies')).items;

const lineOf = ({ action, verdict, execution }) =>
  [`${actionText(action)}:`, verdict, execution?.status, execution?.exit_code].filter(Boolean).join(' ');

/** In any order, each as `ACTION: VERDICT STATUS EXIT_CODE`, and with no discrepancy. */
export async function expectLog(tenant: Tenant, lines: string[]) {
  await expect
    .poll(async () => (await logged(tenant)).map(lineOf).sort(), { timeout: 10_000 })
    .toEqual(lines.toSorted());
  expect(await discrepancies(tenant)).toEqual([]);
}
