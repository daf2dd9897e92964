import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';

describe('policy import --from', () => {
  const settings = '{ // mine\r\n"permissions": { "deny": ["Read(/plans/**)", "Write(a)", "Bash(ls:*)"] } }';
  function home() {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, '.claude'));
    writeFileSync(join(cwd, '.claude/settings.json'), Buffer.from(`\uFEFF${settings}`, 'utf16le'));
    return { cwd, env: { HOME: cwd, USERPROFILE: cwd, CLAUDE_CONFIG_DIR: '' } };
  }

  it("prints a policy from the user's own settings, and the report beside it", async () => {
    const options = home();
    const args = ['policy', 'import', '--from', 'claude', '.claude/settings.json'];
    const { stdout, stderr } = await gatehouse(args, options);
    expect(stderr).toMatch(/Claude Code had been ignoring:\n {2}line 2 permissions.deny\[1\]/);
    expect((await gatehouse([...args, '--json'], options)).json()).toMatchObject({ source: stdout, ignored: [{}] });

    writeFileSync(join(options.cwd, 'p.yaml'), stdout);
    const input = JSON.stringify({ action: { kind: 'file', operation: 'write', path: '~/.claude/plans/a' } });
    expect((await gatehouse(['eval', '--policy', 'p.yaml'], { ...options, input })).json().verdict).toBe('deny');
  });

  it('names the flag that is missing', async () => {
    const run = await gatehouse(['policy', 'import', '.claude/settings.json'], home());
    expect(run).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('pass --from claude.') });
  });
});

describe('policy convert', () => {
  const service = useService();

  it("prints the published layers as rules, the fleet's in view of the organisation's", async () => {
    const { admin, agent, publish } = await service.tenant();
    const policy = (args: string[], input?: string) => gatehouse(['policy', ...args], { as: admin, input });
    await publish('approvals: { deny: ["helm *"], mode: off }');
    await policy(['apply', '-', '--fleet', 'default'], 'security: { tools: { ask: [a/b], deny: [c/d] } }');

    const fleet = await policy(['convert', '--fleet', 'default']);
    expect(fleet.stdout).toContain('id: denied-tools');
    expect(fleet.stderr).toContain('security.tools.ask is kept: approvals.mode: off');

    await publish((await policy(['convert'])).stdout);
    expect(await agent.evaluate({ kind: 'command', command: 'helm list' })).toMatchObject({
      verdict: 'deny',
      rule: { id: 'rule.denied-commands' },
    });
  });
});
