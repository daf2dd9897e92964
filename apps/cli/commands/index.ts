/** The commands that both packages have, each loaded only when it is run. server.ts has the rest. */
import type { Command } from 'commander';

export interface Entry {
  readonly summary: string;
  readonly load: () => Promise<{ register(command: Command): void }>;
}

export const entry = (summary: string, load: Entry['load']): Entry => ({ summary, load });

export const commands: Record<string, Entry> = {
  connect: entry('save a key, install the hook and check it, in one step', () => import('./connect.js')),
  login: entry("sign in, or save a key as this machine's profile", () => import('./login/index.js')),
  logout: entry('end the saved sign-in', () => import('./logout.js')),
  approvals: entry(
    'try a command, answer approvals, and get allowlist suggestions',
    () => import('./approvals/index.js'),
  ),
  eval: entry('dry-run JSON Lines of requests from standard input', () => import('./eval.js')),
  check: entry('find the commands of a script that would ask or be denied', () => import('./check/index.js')),
  policy: entry('validate, publish, backtest and inspect policies', () => import('./policy/index.js')),
  hook: entry("put Gatehouse before an agent's tool calls", () => import('./hook/index.js')),
  run: entry('ask, wait for the approval, then run a command', () => import('./run/index.js')),
  'mcp-proxy': entry('guard the tool calls to an MCP server', () => import('./mcp-proxy/index.js')),
  offline: entry(
    'say whether this machine could go on through an outage, or sync it',
    () => import('./offline/index.js'),
  ),
  doctor: entry('prove the path from hook to log', () => import('./doctor.js')),
  redact: entry('mask the credentials in standard input', () => import('./redact.js')),
  scan: entry('scan files for secrets, malicious code and injected instructions', () => import('./scan.js')),
  sandbox: entry('print the hardened container command that the policy asks for', () => import('./sandbox.js')),
  logs: entry('search and follow the log', () => import('./logs.js')),
  sessions: entry("list agents' sessions, and tell the story of one", () => import('./sessions.js')),
  discrepancies: entry('list what ran otherwise than it was allowed to', () => import('./discrepancies.js')),
  export: entry('save a range of the log for an auditor', () => import('./export.js')),
  verify: entry('check jsonl exports and replay their decisions, offline', () => import('./verify.js')),
  sinks: entry('stream the log to a webhook, Splunk, OTLP or S3', () => import('./sinks/index.js')),
  retention: entry('set how long decisions are kept, or erase one', () => import('./retention.js')),
  grants: entry('list and revoke standing grants', () => import('./grants.js')),
  pair: entry('let a person talk to an agent', () => import('./pair.js')),
  channels: entry('send approvals to Slack, Telegram or a webhook', () => import('./channels.js')),
  tenants: entry('create, suspend, limit and delete tenants, as the operator', () => import('./tenants.js')),
  'root-key': entry('rotate the root key, as the operator', () => import('./root-key.js')),
  fleets: entry('create, list, freeze and close fleets', () => import('./fleets.js')),
  limits: entry("show the tenant's limits", () => import('./limits.js')),
  keys: entry('issue, list and revoke keys', () => import('./keys.js')),
  agents: entry('list the agents, and those that have gone silent', () => import('./agents.js')),
  people: entry("list who signs in, and end somebody's access", () => import('./people.js')),
  identity: entry('set up single sign-on, workloads and separation of duties', () => import('./identity/index.js')),
};
