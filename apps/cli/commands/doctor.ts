/** `gatehouse doctor`: proves the path from a host's settings, through the hook and the server, to the log. */
import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { allOf, GatehouseError, type Client } from '#client';
import {
  attempt,
  defaultHost,
  fail,
  hostNamed,
  hosts,
  inspectGathering,
  inspectPin,
  inspectSettings,
  ok,
  probeHook,
  syncPinned,
  thisPlatform,
  warn,
  type Candidate,
  type Check,
  type HookExposure,
  type Machine,
} from '#hosts';
import { connect } from '../connection.js';
import { requester } from '../identity.js';
import { aligned, present } from '../output.js';
import { configuredServer, profilePath, readProfile } from '../profile.js';
import { programCommand } from './hook/program.js';
import { readinessText } from './offline/index.js';

async function checkKey(agent: Client): Promise<string> {
  const { tenant, key } = await agent.me();
  if (key.role !== 'agent') {
    throw new Error(
      `The key "${key.name}" has the role ${key.role}, and hooks need an agent's. Issue one with "gatehouse keys create", then run "gatehouse login" with it.`,
    );
  }
  return `${configuredServer('agent')?.url} knows the agent "${key.name}" of ${tenant.name}, in the fleet ${key.fleet}. By default it asks on behalf of ${requester() ?? 'nobody'}.`;
}

/** Only an ordinary hook's: a pinned one has a key and a folder of its own. */
async function checkOutage(): Promise<Check> {
  const { offline } = connect('agent');
  try {
    await offline.sync();
    return ok('outage', readinessText(await offline.status()));
  } catch (error) {
    return warn('outage', (error as Error).message);
  }
}

async function checkLog(after: number, ids: string[]): Promise<Check> {
  const name = 'log';
  try {
    const { events } = connect();
    const logged = await allOf(async (cursor) => {
      const page = await events.list({ after: cursor ?? String(after), type: 'decision.made', limit: 1000 });
      return { ...page, items: page.items.filter(({ id }) => ids.includes(id)) };
    });
    const missing = ids.filter((id) => !logged.some((event) => event.id === id));
    if (missing.length > 0)
      return fail(
        name,
        `Decision ${missing.join(', ')} is not in this tenant's log. The hook may be using another server or key.`,
      );
    return ok(name, `The hook's decisions are in the log, at ${logged.map(({ seq }) => seq).join(', ')}.`);
  } catch (error) {
    if (!(error instanceof GatehouseError) || error.status !== 403) return fail(name, (error as Error).message);
    return warn(
      name,
      `The server recorded decision ${ids.join(', ')}, but this key cannot read the log. Log in as an auditor or admin too, to see it there.`,
    );
  }
}

/** A pinned hook has a server of its own, so it is tried even by someone who has none. */
async function tryHooks(installed: Candidate[], machine: Machine): Promise<[first: Check[], last: Check[]]> {
  const session = `doctor-${randomBytes(4).toString('hex')}`;
  const server = await attempt('server', () => checkKey(connect('agent', { timeout: 10_000 })));
  const isConnected = server.status !== 'fail';
  const { check: pinCheck, pin } = installed.some(({ isPinned }) => isPinned) ? inspectPin(machine) : {};
  const needsServer = !pinCheck || installed.some(({ isPinned }) => !isPinned);
  const first = [...(isConnected || needsServer ? [server] : []), ...(pinCheck ? [pinCheck] : [])];
  const candidates = installed.filter(({ isPinned }) => (isPinned ? pin : isConnected));
  if (!isConnected && candidates.length === 0) return [first, []];

  const checks = [await inspectGathering(candidates)];
  if (isConnected && needsServer) checks.push(await checkOutage());
  if (pin?.signing_key)
    checks.push(await attempt('pinned server', async () => `It answers. ${readinessText(await syncPinned(machine))}`));
  const marker = { action: { kind: 'command', command: 'true' }, agent: 'doctor', session, unattended: true } as const;
  const { seq = 0 } = isConnected ? await connect('agent').decide(marker) : {};
  const ids: string[] = [];
  for (const candidate of candidates) {
    const { check, decisionId } = await probeHook(candidate, session);
    checks.push(check);
    const isInOwnLog = isConnected && (!candidate.isPinned || pin?.url === configuredServer('agent')?.url);
    if (decisionId && isInOwnLog) ids.push(decisionId);
  }
  return [first, ids.length > 0 ? [...checks, await checkLog(seq, ids)] : checks];
}

interface Options {
  file?: string;
  root?: string;
}

async function examine(
  named: string | undefined,
  { file, root }: Options,
): Promise<{ checks: Check[]; hooks: HookExposure[] }> {
  const machine = { platform: thisPlatform(), root: root && resolve(root) };
  const keyFile = { path: profilePath(), holdsKey: () => Boolean(readProfile()?.agent_key) };
  const found = (named ? [hostNamed(named)] : hosts).map((host) =>
    inspectSettings(host, { keyFile, machine, named: file }),
  );
  const checks = found.flatMap((host) => host.checks);
  const candidates = found.flatMap((host) => host.candidates);
  if (checks.length === 0) {
    const detail = `No hook is installed${named ? '' : ' for any host'}. Run "gatehouse hook install ${named ?? 'HOST'}".`;
    checks.push(named ? fail(`${named} settings`, detail) : warn('hook settings', detail));
    const host = named ? hostNamed(named) : defaultHost;
    candidates.push({ host, command: `${programCommand()} hook ${host.name}` });
  }
  const [first, last] = await tryHooks(candidates, machine);
  return { checks: [...first, ...checks, ...last], hooks: found.flatMap((host) => host.exposures) };
}

function exposureText({ host, file, pinned, gaps }: HookExposure): string {
  const lines = Object.entries({ redirects: 'redirected', turns_off: 'turned off' }).flatMap(([effect, done]) => {
    const ways = gaps.filter((gap) => gap.effect === effect);
    if (ways.length === 0) return `  It cannot be ${done} in any way that is known.`;
    return [`  It can be ${done}`, ...ways.map(({ by, through }) => `    by a ${by}, through ${through}`)];
  });
  return [`The hook of ${hostNamed(host).title} in ${file} is ${pinned ? 'pinned' : 'not pinned'}.`, ...lines].join(
    '\n',
  );
}

export function register(command: Command): void {
  command
    .addArgument(
      new Argument('[host]', 'one host (default: all that have the hook)').choices(hosts.map(({ name }) => name)),
    )
    .option('--file <path>', 'also this settings file of the host, as given to "hook install --file"')
    .option(
      '--root <folder>',
      'look for the administrator\'s files beneath this folder, as given to "hook install --root"',
    )
    .addHelpText('after', '\nIt runs each hook on made-up calls, which stay in the log. No command in them is run.')
    .action(async (host: string | undefined, options: Options) => {
      if (options.file && !host) throw new Error('--file needs a host, as in "gatehouse doctor claude --file PATH".');
      const { checks, hooks } = await examine(host, options);
      const passed = checks.every(({ status }) => status !== 'fail');
      const rows = checks.map(({ status, name, detail }) => [status.padEnd(4), name, detail]);
      present(command, { ok: passed, checks, hooks }, () => [aligned(rows), ...hooks.map(exposureText)].join('\n\n'));
      process.exitCode = passed ? 0 : 1;
    });
}
