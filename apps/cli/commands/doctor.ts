/** `gatehouse doctor`: proves the path from a host's settings, through the hook and the server, to the log. */
import { randomBytes } from 'node:crypto';
import { Argument, type Command } from 'commander';
import { allOf, GatehouseError, type Client } from '#client';
import {
  attempt,
  defaultHost,
  fail,
  hostNamed,
  hosts,
  inspectGathering,
  inspectSettings,
  ok,
  probeHook,
  warn,
  type Check,
} from '#hosts';
import { connect } from '../connection.js';
import { requester } from '../identity.js';
import { aligned, present } from '../output.js';
import { configuredServer, profilePath, readProfile } from '../profile.js';
import { programCommand } from './hook/program.js';

async function checkKey(agent: Client): Promise<string> {
  const { tenant, key } = await agent.me();
  if (key.role !== 'agent') {
    throw new Error(
      `The key "${key.name}" has the role ${key.role}, and hooks need an agent's. Issue one with "gatehouse keys create", then run "gatehouse login" with it.`,
    );
  }
  return `${configuredServer('agent')?.url} knows the agent "${key.name}" of ${tenant.name}, in the fleet ${key.fleet}. By default it asks on behalf of ${requester() ?? 'nobody'}.`;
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

async function runChecks(named: string | undefined, file: string | undefined): Promise<Check[]> {
  const session = `doctor-${randomBytes(4).toString('hex')}`;
  const connected = await attempt('server', () => checkKey(connect('agent', { timeout: 10_000 })));
  const keyFile = { path: profilePath(), holdsKey: () => Boolean(readProfile()?.agent_key) };
  const found = (named ? [hostNamed(named)] : hosts).map((host) => inspectSettings(host, keyFile, file));
  const checks = [connected, ...found.flatMap((host) => host.checks)];
  const candidates = found.flatMap((host) => host.candidates);
  if (checks.length === 1) {
    const detail = `No hook is installed${named ? '' : ' for any host'}. Run "gatehouse hook install ${named ?? 'HOST'}".`;
    checks.push(named ? fail(`${named} settings`, detail) : warn('hook settings', detail));
    const host = named ? hostNamed(named) : defaultHost;
    candidates.push({ host, command: `${programCommand()} hook ${host.name}` });
  }
  if (connected.status === 'fail') return checks;
  checks.push(await inspectGathering(candidates));

  const { seq = 0 } = await connect('agent').decide({
    action: { kind: 'command', command: 'true' },
    agent: 'doctor',
    session,
    unattended: true,
  });
  const ids: string[] = [];
  for (const candidate of candidates) {
    const probed = await probeHook(candidate, session);
    checks.push(probed.check);
    if (probed.decisionId) ids.push(probed.decisionId);
  }
  return ids.length > 0 ? [...checks, await checkLog(seq, ids)] : checks;
}

export function register(command: Command): void {
  command
    .addArgument(
      new Argument('[host]', 'one host (default: all that have the hook)').choices(hosts.map(({ name }) => name)),
    )
    .option('--file <path>', 'also this settings file of the host, as given to "hook install --file"')
    .addHelpText('after', '\nIt runs each hook on made-up calls, which stay in the log. No command in them is run.')
    .action(async (host: string | undefined, { file }: { file?: string }) => {
      if (file && !host) throw new Error('--file needs a host, as in "gatehouse doctor claude --file PATH".');
      const checks = await runChecks(host, file);
      const passed = checks.every(({ status }) => status !== 'fail');
      const rows = checks.map(({ status, name, detail }) => [status.padEnd(4), name, detail]);
      present(command, { ok: passed, checks }, () => aligned(rows));
      process.exitCode = passed ? 0 : 1;
    });
}
