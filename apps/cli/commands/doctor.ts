/** `gatehouse doctor`: proves the path from a host's settings, through the hook and the server, to the log. */
import { randomBytes } from 'node:crypto';
import { Argument, type Command } from 'commander';
import { allOf, GatehouseError, type Client } from '#client';
import { connect } from '../connection.js';
import { requester } from '../identity.js';
import { present } from '../output.js';
import { configuredServer } from '../profile.js';
import { attempt, type Check } from '../../../libs/hosts/doctor/check.js';
import { probeHook } from '../../../libs/hosts/doctor/probe.js';
import { inspectSettings, type Candidate } from '../../../libs/hosts/doctor/settings.js';
import { hostNames, type HostName } from '../../../libs/hosts/replies.js';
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
      return {
        name,
        status: 'fail',
        detail: `Decision ${missing.join(', ')} is not in this tenant's log. The hook may be using another server or key.`,
      };
    return {
      name,
      status: 'ok',
      detail: `The hook's decisions are in the log, at ${logged.map(({ seq }) => seq).join(', ')}.`,
    };
  } catch (error) {
    if (!(error instanceof GatehouseError) || error.status !== 403)
      return { name, status: 'fail', detail: (error as Error).message };
    return {
      name,
      status: 'warn',
      detail: `The server recorded decision ${ids.join(', ')}, but this key cannot read the log. Log in as an auditor or admin too, to see it there.`,
    };
  }
}

async function examine(named: HostName | undefined, file: string | undefined): Promise<Check[]> {
  const session = `doctor-${randomBytes(4).toString('hex')}`;
  const connected = await attempt('server', () => checkKey(connect('agent', { timeout: 10_000 })));
  const found = (named ? [named] : hostNames).map((host) => inspectSettings(host, file));
  const checks = [connected, ...found.flatMap((host) => host.checks)];
  const candidates: Candidate[] = found.flatMap((host) => host.candidates);
  if (checks.length === 1) {
    const detail = `No hook is installed${named ? '' : ' for any host'}. Run "gatehouse hook install ${named ?? 'HOST'}".`;
    checks.push({ name: `${named ?? 'hook'} settings`, status: named ? 'fail' : 'warn', detail });
    candidates.push({ host: named ?? 'claude', command: `${programCommand()} hook ${named ?? 'claude'}` });
  }
  if (connected.status === 'fail') return checks;

  const { seq = 0 } = await connect('agent').decide({
    action: { kind: 'command', command: 'true' },
    agent: 'doctor',
    session,
    unattended: true,
  });
  const ids: string[] = [];
  for (const candidate of candidates) {
    const probed = await probeHook(candidate, session);
    checks.push(...probed.checks);
    if (probed.decisionId) ids.push(probed.decisionId);
  }
  return ids.length > 0 ? [...checks, await checkLog(seq, ids)] : checks;
}

export function register(command: Command): void {
  command
    .addArgument(new Argument('[host]', 'one host (default: all that have the hook)').choices(hostNames))
    .option('--file <path>', 'also this settings file of the host, as given to "hook install --file"')
    .addHelpText('after', '\nIt runs each hook on made-up calls, which stay in the log. No command in them is run.')
    .action(async (host: HostName | undefined, { file }: { file?: string }) => {
      if (file && !host) throw new Error('--file needs a host, as in "gatehouse doctor claude --file PATH".');
      const checks = await examine(host, file);
      const ok = checks.every(({ status }) => status !== 'fail');
      const width = Math.max(...checks.map(({ name }) => name.length));
      present(command, { ok, checks }, () =>
        checks.map(({ status, name, detail }) => `${status.padEnd(4)}  ${name.padEnd(width)}  ${detail}`).join('\n'),
      );
      process.exitCode = ok ? 0 : 1;
    });
}
