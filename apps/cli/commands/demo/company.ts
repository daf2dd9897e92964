/** The made-up company: its fleets, keys, policy and a pairing. */
import { createClient, type Client, type NewKey } from '#client';
import { agents, type AgentName } from './sample-requests.js';

export interface VisitorKeys {
  readonly admin_key: string;
  readonly approver_key: string;
  readonly auditor_key: string;
  readonly agent_key: string;
}

/** The made-up staff have keys of their own, so that the log tells them from the visitor. */
export interface Company {
  readonly admin: Client;
  readonly approvers: readonly Client[];
  readonly agents: ReadonlyMap<AgentName, Client>;
  readonly visitor: VisitorKeys;
}

const firstPolicy = `# The floor for every fleet.
approvals:
  mode: manual
  timeout: 600 # seconds; no answer means deny
  deny:
    - "git push --force*"
    - "npm publish*"
  ask:
    - "kubectl apply *"

command_allowlist:
  - "rm -rf node_modules"
`;

const secondPolicy = `${firstPolicy}
rules:
  - id: prod-cluster
    match: { command: ["kubectl *", "helm *"] }
    when: context.kube_context.startsWith("prod") && !read_only
    verdict: ask
    message: Changes to production need someone from SRE.
    approval: { by: [sre], choices: [once, session], max_grant: 8h }
  - id: no-prod-models
    match: { command: "dbt run*" }
    when: '"prod" in args'
    verdict: deny
    message: Production models are built by the release pipeline.
    mode: monitor # records what it would stop, and stops nothing

security:
  website_blocklist:
    domains: ["admin.example.com"]
    shared_files: ["blocked-sites.txt"]
  paths:
    deny: ["/srv/app/keys/**"]

tests: # run at every publication
  - { command: "git push --force origin main", expect: deny }
  - { url: "https://paste.example.net/new", expect: deny }
  - { command: "npm test", expect: allow }
`;

const files = { 'blocked-sites.txt': '# Where data could leave\npaste.example.net\n*.tunnel.example.org\n' };

const paymentsPolicy = `approvals:
  deny: ["stripe refunds create *"]
  ask: ["./bin/migrate *"]
`;

export async function createCompany(url: string, operatorKey: string): Promise<Company> {
  // The demo's hosts are made up, so none is looked up.
  const as = (key: string) => createClient({ url, key, resolve: false });
  const { admin_key } = await as(operatorKey).tenants.create('Example Corp');
  const issue = async (terms: NewKey) => (await as(admin_key).keys.create(terms)).key;

  const admin = as(await issue({ name: 'security-lead', role: 'admin' }));
  for (const fleet of new Set(Object.values(agents).map((agent) => agent.fleet))) await admin.fleets.create(fleet);
  await admin.policy.publish({ source: firstPolicy, comment: 'A first floor for every fleet' });
  await admin.policy.publish({
    source: secondPolicy,
    files,
    comment: 'Guard production, block paste sites, and close the signing keys',
  });
  await admin.policy.publish(
    { source: paymentsPolicy, comment: 'A person reviews each migration' },
    { fleet: 'payments' },
  );

  const clients = new Map<AgentName, Client>();
  for (const name of Object.keys(agents) as AgentName[]) {
    const { cwd: _, context: __, ...terms } = agents[name];
    clients.set(name, as(await issue({ name, role: 'agent', ...terms })));
  }
  const { code } = await admin.pairings.issueCode({ fleet: 'platform' });
  await clients.get('deploy-bot')?.pairings.redeem({ code, platform: 'slack', user_id: 'U024EXAMPLE' });

  return {
    admin,
    agents: clients,
    approvers: [
      as(await issue({ name: 'on-call', role: 'approver', groups: ['sre'] })),
      as(await issue({ name: 'release-manager', role: 'approver', groups: ['sre'] })),
    ],
    visitor: {
      admin_key: await issue({ name: 'admin', role: 'admin', groups: ['sre'] }),
      approver_key: await issue({ name: 'approver', role: 'approver', groups: ['sre'] }),
      auditor_key: await issue({ name: 'auditor', role: 'auditor' }),
      agent_key: await issue({ name: 'your-agent', role: 'agent' }),
    },
  };
}
