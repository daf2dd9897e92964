/** What each scenario stands on: durable throwaway servers, and a mix of commands. */
import { readFileSync } from 'node:fs';
import { readCommands } from '../../cases/cases.js';
import { Installation, type Server } from '../../support/installation.js';
import { Postgres, RedisServer } from '../../support/servers.js';
import { requestFor, type Api } from '../../support/tenant.js';
import { post, type Target } from './load.js';

const readLines = (path: string) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Real sessions have about 40 commands. */
const inSession = (command: string, n: number) => ({
  ...requestFor(command),
  session: `session-${Math.floor(n / 40)}`,
});

/** The file's commands; without one, the project's own cases, with one in a hundred stopped as in real traffic. */
export function readMix(file?: string) {
  if (file) return readLines(file).map(({ command }, n) => inSession(command, n));
  const cases = readCommands('commands').filter(({ shell }) => shell === 'bash');
  const [allowed, stopped] = [
    cases.filter(({ expect }) => expect === 'allow'),
    cases.filter(({ expect }) => expect !== 'allow'),
  ];
  return Array.from({ length: 2000 }, (_, n) =>
    inSession((n % 100 === 99 ? stopped[(n * 7) % stopped.length] : allowed[n % allowed.length]).command, n),
  );
}

export const asking = (agents: Api[], requests: object[], route = '/v1/decisions'): Target => ({
  url: agents[0].url,
  requests: requests.map((request, n) => post(route, request, agents[n % agents.length].key)),
});

export const usualPolicy = `approvals:
  deny: ["git push --force*", "npm publish*", "terraform destroy*", "helm uninstall *"]
  ask: ["kubectl apply *", "make deploy*"]
command_allowlist: ["systemctl restart myapp", "rm -rf build"]
security:
  website_blocklist: ["*.internal.example.com", "admin.example.com"]`;

/** A tenant with a policy of the usual size, so that verdicts are not made on an empty one. */
export async function tenantWithPolicy(server: Server) {
  const tenant = await server.tenant();
  await tenant.publish(usualPolicy);
  return tenant;
}

export const agentOfNewTenant = async (server: Server) => (await tenantWithPolicy(server)).agent;

export interface Rig {
  server: Server;
  mix: object[];
  /** The length of one round. */
  seconds: number;
}

export async function withInstallation(
  work: (installation: Installation, postgres: Postgres, redis: RedisServer) => Promise<void>,
) {
  const [postgres, redis] = await Promise.all([Postgres.create({ durable: true }), RedisServer.create()]);
  const { NODE_OPTIONS } = process.env;
  const installation = await Installation.production(
    { NODE_OPTIONS },
    { postgresUrl: postgres.url, redisUrl: redis.url },
  );
  try {
    await work(installation, postgres, redis);
  } finally {
    await installation.destroy();
    await Promise.all([postgres.destroy(), redis.stop()]);
  }
}

export const withServer = (work: (server: Server) => Promise<void>) =>
  withInstallation(async (installation) => work(await installation.serve()));

/** Each line of the file is `{session, steps: [{command, cwd}]}`. */
export const readSessions = (file: string) =>
  readLines(file).flatMap(({ session, steps }) =>
    steps.map(({ command, cwd }: { command: string; cwd: string }) => ({
      action: { kind: 'command', command, cwd },
      context: { workspace: cwd, unsaved: [] },
      session,
    })),
  );
