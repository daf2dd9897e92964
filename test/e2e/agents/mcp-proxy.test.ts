/** `gatehouse mcp-proxy`, between the SDK's real client and a real server. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { LoggingMessageNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { bin, eventually, root, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { answerNext, decisions, pending, withdrawn } from './approver.js';

const server = [process.execPath, join(root, 'test/e2e/agents/mcp-server.mjs')];
const token = ['ghp', 'a1B2'.repeat(9)].join('_');
const policy = `security:
  tools: { deny: ["notes/delete_*"], ask: ["notes/publish"] }
  custom_redaction_patterns: [{ pattern: "TICKET_[0-9]+", replacement: "TICKET_****" }]`;

const service = useService();

async function connect(...options) {
  const tenant = await service.tenant();
  await tenant.publish(policy);
  const env = {
    HOME: scratchFolder('home'),
    GATEHOUSE_URL: tenant.agent.url,
    GATEHOUSE_KEY: tenant.agent.key,
    NOTES_TOKEN: 'correct-horse',
    GITHUB_TOKEN: 'not-given',
  };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, 'mcp-proxy', ...options, '--', ...server],
    env,
    stderr: 'pipe',
  });
  const heard = { stderr: '', logs: [] };
  transport.stderr!.on('data', (chunk) => (heard.stderr += chunk));
  const client = new Client({ name: 'test', version: '1.0.0' });
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void heard.logs.push(params.data));
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, input = {}, more = {}) => client.callTool({ name, arguments: input }, undefined, more);
  const valueOf = async (name) => JSON.parse((await call(name)).content[0].text);
  const received = async () => JSON.parse(Buffer.from(await valueOf('received'), 'hex').toString());
  return { tenant, client, heard, call, valueOf, received };
}

const refusal = (why) => ({
  resultType: 'complete',
  isError: true,
  content: [{ type: 'text', text: expect.stringContaining(why) }],
});

describe('mcp-proxy', () => {
  it("passes a tool's annotations on, also after they change", async () => {
    const { tenant, client, call } = await connect('--unattended');
    await client.listTools();
    expect((await call('tidy')).isError).toBeUndefined();
    await call('harden');
    expect(await call('tidy')).toEqual(refusal('unattended'));
    const { action, session } = (await decisions(tenant)).at(-1).request;
    expect([action.annotations, session]).toEqual([{ destructiveHint: true }, expect.stringMatching(/^mcp-/)]);
  });

  it('reports how each call ended, also one that the server never answers', async () => {
    const { tenant, call } = await connect('--session', 's');
    for (const name of ['save', 'fail', 'delete_all', 'exit']) await call(name).catch(() => undefined);
    await eventually(async () => (await tenant.auditor.events('outcome')).length === 4);
    const { items, discrepancies } = await tenant.auditor.ok('GET', '/v1/sessions/s');
    expect([...items.map(({ execution }) => execution.status), discrepancies]).toEqual([
      'ran',
      'failed',
      'skipped',
      'failed',
      0,
    ]);
  });

  it('reads the script that a tool would run, and gives advice once', async () => {
    const { call } = await connect('--unattended');
    const script = join(scratchFolder(), 'tidy.sh');
    writeFileSync(script, 'git reset --hard HEAD~3\n');
    const [{ text }] = (await call('run_command', { command: `sh ${script}` })).content;
    expect([text, text.split('`git stash`').length]).toEqual([expect.stringContaining('tidy.sh:1'), 2]);
  });

  it('decides each call, and lets others pass while one waits', async () => {
    const { tenant, client, call, received } = await connect();
    expect((await client.listTools()).tools[0].inputSchema.properties.password).toEqual({ type: 'string' });
    expect(await call('delete_all')).toEqual(refusal('notes/delete_*'));
    const progress = [];
    const publishing = call('publish', { note: 'first' }, { onprogress: ({ message }) => progress.push(message) });
    await eventually(() => progress[0]?.includes('Waiting for approval'));
    await call('save', { note: 'second' });
    await Promise.all([publishing, answerNext(tenant, 'once')]);
    expect((await Promise.all([call('publish'), answerNext(tenant, 'deny')]))[0]).toEqual(refusal('said no'));
    expect(await received()).toEqual([
      ['save', { note: 'second' }],
      ['publish', { note: 'first' }],
    ]);
    expect((await decisions(tenant)).map(({ verdict }) => verdict)).toEqual(['deny', 'ask', 'allow', 'ask', 'allow']);
  });

  it('withdraws a call that was cancelled while it waited, and never sends it', async () => {
    const { tenant, client, call, received } = await connect();
    const cancel = new AbortController();
    const publishing = call('publish', {}, { signal: cancel.signal });
    await eventually(async () => (await pending(tenant))[0]);
    cancel.abort();
    await expect(publishing).rejects.toThrow();
    await eventually(async () => (await withdrawn(tenant))[0]);
    expect(await received()).toEqual([]);

    const progress = [];
    const left = call('publish', {}, { onprogress: (note) => progress.push(note) }).catch(String);
    await eventually(() => progress[0]);
    await Promise.all([client.close(), left]);
    await eventually(async () => (await withdrawn(tenant))[1]);
  });

  it.each([
    ['names itself in every result', ['notes'], 'notes/delete_*'],
    ['gives no name', [], '--name'],
  ])('refuses a first call, with no handshake, to a server that %s', async (_, name, why) => {
    const tenant = await service.tenant();
    await tenant.publish(policy);
    const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'delete_all', _meta } };
    const stateless = [process.execPath, join(root, 'test/e2e/agents/stateless-mcp-server.mjs'), ...name];
    const { json } = await gatehouse(['mcp-proxy', '--', ...stateless], {
      as: tenant.agent,
      input: `${JSON.stringify(call)}\n`,
    });
    expect(json()).toMatchObject({ id: 1, result: refusal(why) });
  });

  it('masks credentials in both directions, and gives the server only what it was told to', async () => {
    const { client, heard, call, valueOf, received } = await connect('--env', 'NOTES_TOKEN', '-e', 'MODE=test');
    await call('save', { note: `use ${token}`, password: 'plain words' });
    const leaked = await call('leak');
    const errors = [await call('fail'), await client.readResource({ uri: 'notes://broken' }).catch(String)];
    await eventually(() => heard.stderr.includes('starting with'));
    const seen = JSON.stringify([
      await received(),
      leaked,
      errors,
      await client.readResource({ uri: 'notes://settings' }),
      await client.listResources(),
      heard,
    ]);
    expect(seen).not.toMatch(/a1B2|correct-horse|TICKET_42|plain words/);
    expect(seen).toMatch(/use .*TICKET_\*{4}.*refused .*refused .*key .*using /);
    expect(leaked.content[1].data).toContain('Q7'.repeat(8));
    const basics = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER'];
    expect((await valueOf('variables')).filter((name) => !basics.includes(name)).sort()).toEqual([
      'MODE',
      'NOTES_TOKEN',
    ]);
  });

  it('goes by the name that it is given, and fails closed without a verdict', async () => {
    const { tenant, client, call } = await connect('--name', 'diary');
    await call('save');
    expect((await decisions(tenant))[0].request.action.server).toBe('diary');
    await tenant.admin.ok('DELETE', `/v1/keys/${tenant.agent.id}`);
    expect(await call('save')).toEqual(refusal('could not check'));
    await expect(client.readResource({ uri: 'notes://settings' })).rejects.toThrow('withheld');
  });

  it("works with the manual's settings and policy", async () => {
    const page = readFileSync(join(root, 'docs/agents.md'), 'utf8');
    const [settings, source] = ['json', 'yaml'].map((language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0]);
    const { args } = JSON.parse(settings).mcpServers.github;
    const { tenant, call } = await connect(...args.slice(1, args.indexOf('--')));
    await tenant.publish(source);
    expect(await call('delete_all')).toEqual(refusal('github/delete_all'));
  });

  it('takes null for no arguments', async () => {
    const { client } = await connect();
    expect((await client.callTool({ name: 'variables', arguments: null })).isError).toBeUndefined();
  });

  it('says so when the server exits or cannot start', async () => {
    const { tenant, call } = await connect();
    await expect(call('exit')).rejects.toThrow('has exited');
    expect(await gatehouse(['mcp-proxy', '--', 'no-such-server'], { as: tenant.agent })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no-such-server'),
    });
  });

  it('answers what was piped in before it stops, and passes no call in disguise', async () => {
    const tenant = await service.tenant();
    await tenant.publish(policy);
    const message = (name, id?) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: {} } });
    const input = [message('delete_all'), [message('delete_all', 1)], message('save', 2)]
      .map((each) => `${JSON.stringify(each)}\n`)
      .join('');
    const { code, json } = await gatehouse(['mcp-proxy', '--name', 'notes', '--', ...server], {
      as: tenant.agent,
      input,
    });
    expect([code, json()]).toMatchObject([0, { id: 2, result: { content: [{ text: '1' }] } }]);
  });
});
