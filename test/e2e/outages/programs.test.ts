/** The hook, `run`, the MCP proxy and `gatehouse offline` during an outage. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { bin, eventually, Program, readJson, root } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { cutOffAgent, stopSyncing } from './gateway.js';

const service = useService();

async function machine(policy?: string) {
  const rig = await cutOffAgent(service, policy);
  const run = (args, input?) =>
    gatehouse(args, { as: { url: rig.gateway.url, key: rig.agent.key }, env: { HOME: rig.home }, input });
  const callOf = (command, tool_use_id, more = {}) =>
    JSON.stringify({ session_id: 's', cwd: '/srv', tool_name: 'Bash', tool_input: { command }, tool_use_id, ...more });
  const hook = async (command, id = command, ...options) => {
    const { stdout } = await run(['hook', 'claude', ...options], callOf(command, id, { permission_mode: 'default' }));
    return stdout === '' ? 'pass' : JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  };
  const end = (command) =>
    run(['hook', 'end-call', 'claude'], callOf(command, command, { hook_event_name: 'PostToolUse' }));
  return { ...rig, run, hook, end };
}

it('keeps parallel hooks working, and uploads their decisions and reports without another call', async () => {
  const { hook, end, run, gateway, ready, offlineDecisions, discrepancies } = await machine(
    'approvals: { host_ask: true }',
  );
  expect(await hook('pwd')).toBe('pass');
  await ready();
  gateway.state = 'reset';

  const commands = ['ls a', 'ls b', 'touch c', 'rm -rf /', 'rm -r /opt/old'];
  expect(await Promise.all(commands.map((each) => hook(each)))).toEqual(['pass', 'pass', 'pass', 'deny', 'ask']);
  await end('ls a');
  expect(await run(['run', '--', 'echo', 'hello'])).toMatchObject({ code: 0, stdout: 'hello\n' });
  const { stdout } = await run(['offline']);
  expect(stdout).toMatch(/decides by itself, until .*\nTo upload +6 decision\(s\), 2 report\(s\)/);

  gateway.state = 'up';
  const ran = async () => (await offlineDecisions()).filter(({ execution }) => execution?.status === 'ran');
  await eventually(async () => (await ran()).length === 2);
  expect(await offlineDecisions()).toHaveLength(6);
  expect(await discrepancies()).toEqual([]);
});

it('lets no more parallel hooks through than the spool has room for', async () => {
  const { hook, run, gateway } = await machine('offline: { max_age: 1h, max_decisions: 3 }');
  expect((await run(['offline', 'sync', '--json'])).json()).toMatchObject({
    uploaded: 0,
    ready_until: expect.any(String),
  });
  gateway.state = 503;
  const answers = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => hook(`ls ${name}`)));
  const passed = answers.filter((answer) => answer === 'pass').length;
  expect(passed).toBeLessThanOrEqual(3);
  expect((await run(['offline', '--json'])).json().waiting.decisions).toBe(passed);
});

it('waits for a server that hangs only once', async () => {
  const { hook, gateway, goOffline } = await machine();
  await goOffline();
  gateway.state = 'hang';
  expect([await hook('ls a'), await hook('ls b')]).toEqual(['pass', 'pass']);
  expect(gateway.seen.filter(({ path }) => path === '/v1/decisions')).toHaveLength(1);
});

it('lets the MCP proxy judge and mask', async () => {
  const { agent, home, gateway, goOffline, offlineDecisions } = await machine(`security:
  tools: { deny: ["notes/delete_*"] }
  custom_redaction_patterns: [{ pattern: "TICKET_[0-9]+" }]`);
  await goOffline();
  const client = new Client({ name: 'test', version: '1.0.0' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [bin, 'mcp-proxy', '--', process.execPath, join(root, 'test/e2e/agents/mcp-server.mjs')],
      env: { HOME: home, GATEHOUSE_URL: gateway.url, GATEHOUSE_KEY: agent.key },
      stderr: 'ignore',
    }),
  );
  await client.callTool({ name: 'save', arguments: { note: 'TICKET_12' } });
  const { content } = await client.callTool({ name: 'received' });
  expect(Buffer.from(JSON.parse(content[0].text), 'hex').toString()).toContain('"note":"****"');
  expect(await client.callTool({ name: 'delete_all' })).toMatchObject({ isError: true });
  gateway.state = 'up';
  await eventually(async () => (await offlineDecisions()).length === 3);
});

// A pinned hook takes only a file of root's.
it.skipIf(process.getuid?.() !== 0)(
  'lets a pinned hook decide offline only under the key that was pinned',
  async () => {
    const { run, home, gateway } = await machine();
    await run(['hook', 'install', 'claude', '--managed', '--root', home, '--state-folder', join(home, 'state')]);
    const pinned = async (args, input?) => {
      const program = new Program(join(home, 'etc/gatehouse/pinned-gatehouse'), args, { cwd: home, env: {} });
      program.child.stdin!.end(input);
      await program.exited;
      return program.stdout;
    };
    const { folder } = JSON.parse(await pinned(['offline', 'sync', '--json']));
    onTestFinished(() => stopSyncing(folder));
    gateway.state = 'reset';
    const hook = () => pinned(['hook', 'claude'], '{"tool_name": "Bash", "tool_input": {"command": "ls"}}');
    expect(await hook()).toBe('');

    const file = join(home, 'etc/gatehouse/pin.json');
    const pin = readJson(file);
    writeFileSync(file, JSON.stringify({ ...pin, signing_key: '0'.repeat(64) }));
    expect(await hook()).toContain("not signed with this tenant's key");
    writeFileSync(file, JSON.stringify({ ...pin, signing_key: undefined }));
    expect(await hook()).toContain('Cannot reach Gatehouse');
  },
);
