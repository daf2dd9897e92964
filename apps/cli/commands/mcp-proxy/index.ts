/** `gatehouse mcp-proxy`: stands between an MCP client and a stdio server. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command } from 'commander';
import { maskablePieces, maskText } from '#engine';
import { forAnyServer } from '#hosts';
import { connect, userAgentFor } from '../../connection.js';
import { requester } from '../../identity.js';
import { repeated, seconds } from '../../options.js';
import { note } from '../../output.js';
import { environmentOf, secretHider } from './environment.js';
import { Masking } from './masking.js';
import { Relay } from './relay.js';

interface ProxyOptions {
  name?: string;
  env?: string[];
  agent?: string;
  requestedBy?: string;
  session?: string;
  unattended?: boolean;
  timeout?: number;
}

/** How long requests may still be answered after the client has stopped sending. */
const drainTime = 10_000;

/** Clients keep a server's standard error in their logs. */
async function copyMasked({ stderr }: StdioClientTransport, hideKnown: (text: string) => string): Promise<void> {
  if (!stderr) return;
  for await (const piece of maskablePieces(stderr.pipe(new PassThrough({ encoding: 'utf8' }))))
    process.stderr.write(maskText(hideKnown(piece)));
}

/** A parser's message would quote the line, secrets and all. */
const errorReporterFor = (side: string) => (error: Error) =>
  note(
    `gatehouse: ${/^(?:SyntaxError|\$?ZodError)$/.test(error.name) ? `dropped a line from the ${side} that is not an MCP message.` : `${side}: ${error.message}`}`,
  );

async function proxy(
  [program = '', ...args]: string[],
  { name, env: given = [], agent, requestedBy, session, unattended, timeout }: ProxyOptions,
): Promise<void> {
  const gatehouse = forAnyServer(connect('agent', { timeout: 15_000, userAgent: userAgentFor('mcp-proxy') }));
  const env = environmentOf(given);
  const hideKnown = secretHider(env);
  const context = {
    agent,
    requested_by: requestedBy ?? requester(),
    session: session ?? `mcp-${randomUUID()}`,
    unattended,
  };
  const client = new StdioServerTransport();
  const server = new StdioClientTransport({ command: program, args, env, stderr: 'pipe' });
  void copyMasked(server, hideKnown);
  const masking = new Masking(gatehouse, hideKnown);
  const relay = new Relay({
    client,
    server,
    gatehouse,
    masking,
    name,
    context,
    wait: timeout && timeout * 1000,
  });

  let hasStopped = false;
  const stopped = new Promise<'server' | 'client'>((resolve) => {
    server.onclose = () => resolve('server');
    client.onclose = () => resolve('client');
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve('client'));
    void once(process.stdin, 'end').then(async () => {
      for (const until = Date.now() + drainTime; !hasStopped && !relay.isIdle && Date.now() < until;)
        await setTimeout(20);
      resolve('client');
    });
  });
  await server.start().catch((error: NodeJS.ErrnoException) => {
    throw new Error(
      `Cannot start the MCP server "${program}": ${error.code === 'ENOENT' ? 'no such program is on the PATH' : error.message}.`,
    );
  });
  server.onerror = errorReporterFor('server');
  client.onerror = errorReporterFor('client');
  await client.start();

  const side = await stopped;
  hasStopped = true;
  await relay.finish(side === 'server' ? 'The MCP server has exited.' : 'The proxy is stopping.');
  // A session that was made up here ends with the connection. If that fails, its grants lapse when idle.
  const ended = session
    ? undefined
    : connect('agent', { timeout: 1500 })
        .sessions.end(context.session)
        .catch(() => undefined);
  await Promise.all([server.close(), client.close(), ended]);
  process.stdin.destroy();
  if (side === 'server') throw new Error(`The MCP server "${program}" has exited.`);
}

export function register(command: Command): void {
  command.parent?.enablePositionalOptions();
  command
    .passThroughOptions()
    .argument('<server...>', 'after "--": the command that starts the MCP server')
    .option('--name <name>', "the server's name in the policy and the log (default: what it calls itself)")
    .option('-e, --env <NAME[=VALUE]>', 'give the server this variable; repeat for more', repeated)
    .option('--agent <name>', 'who asks, for the log')
    .option('--requested-by <person>', 'on whose behalf (default: who is signed in, or else this account)')
    .option('--session <id>', 'the session whose grants apply (default: this connection)')
    .option('--unattended', "nobody can answer: let the policy's unattended_mode settle an ask")
    .option('--timeout <seconds>', 'stop waiting for an approval (default: when it expires)', seconds)
    .addHelpText('after', '\nBeside --env the server gets only HOME, LOGNAME, PATH, SHELL, TERM and USER.')
    .action(proxy);
}
