/**
 * Publishes a large policy while another tenant asks for decisions, and shows how long those wait.
 * Each argument is a number of blocklist rules, or `globs` for three full lists of command patterns.
 */
import { setTimeout } from 'node:timers/promises';
import type { Api, Tenant } from '../support/tenant.js';
import { send, waitsDuring, withServers } from './bystander.js';

type Stages = Record<string, () => Promise<unknown>>;

const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, at) => line(at));

function publishing({ admin }: Tenant, path: string, policy: object) {
  const body = Buffer.from(JSON.stringify(policy));
  return async () => {
    const status = await send(admin, 'PUT', path, body);
    if (status !== 200) throw new Error(`The publication answered ${status}.`);
  };
}

const denied = (agent: Api, action: string | object) => async () => {
  const { verdict } = await agent.decide(action);
  if (verdict !== 'deny') throw new Error(`A rule of the policy gave ${verdict}.`);
};

function blocklist(tenant: Tenant, rules: number): Stages {
  const sites = lines(rules, (at) => `h${at}.s${at % 9973}.example`).join('\n');
  const source = 'security: { website_blocklist: { shared_files: [s] } }';
  const url = 'https://h7.s7.example/';
  return {
    publication: publishing(tenant, '/v1/policy', { source, files: { s: sites } }),
    'first decision': denied(tenant.agent, { kind: 'url', url }),
    'a long command': denied(tenant.agent, `curl ${url} ${'-H a:b '.repeat(3000)}`),
  };
}

function globs(tenant: Tenant): Stages {
  const source = JSON.stringify({
    approvals: {
      deny: lines(10_000, (at) => `tool${at} push --force*`),
      ask: lines(10_000, (at) => `*deploy${at} * --prod*`),
    },
    command_allowlist: lines(10_000, (at) => `service${at} restart web-*`),
  });
  return {
    publication: publishing(tenant, '/v1/policy', { source, comment: 'Full lists' }),
    'first decision': denied(tenant.agent, 'tool7 push --force'),
    'a one-line layer': publishing(tenant, '/v1/fleets/default/policy', { source: 'approvals: { deny: [halt] }' }),
    "the fleet's first decision": denied(tenant.agent, 'tool7 push --force'),
    'a long command': denied(tenant.agent, `tool7 push --force ${'some/file.txt '.repeat(1000)}`),
  };
}

await withServers(async (serve) => {
  for (const size of process.argv.length > 2 ? process.argv.slice(2) : ['500000', 'globs']) {
    const server = await serve();
    const [large, bystander] = [await server.tenant('large'), await server.tenant('bystander')];
    const stages = size === 'globs' ? globs(large) : blocklist(large, Number(size));
    console.log(size);
    for (const [name, stage] of Object.entries({ 'at rest': () => setTimeout(1000), ...stages })) {
      const { text } = await waitsDuring(bystander.agent, stage);
      console.log(`  ${name}: ${text}; ${server.program.megabytes('now')} MB, peak ${server.program.megabytes()}`);
    }
    await server.program.stop();
  }
});
