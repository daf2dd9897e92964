import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { Action } from '#contract';
import { decide, preparePolicy } from '#engine';
import { effectivePolicy, importPermissions, likelyFormats, validateLayer, type AgentFormat } from '../index.js';

/** `read PATH`, `write PATH`, `tool SERVER/TOOL`, a URL, or else a command. */
function actionOf(text: string): Action {
  const [, verb, rest = ''] = /^(read|write|tool) (.*)/.exec(text) ?? [];
  const [server = '', name = ''] = rest.split('/');
  if (verb === 'tool') return { kind: 'tool', server, name, arguments: { model: 'large' } };
  if (verb === 'read' || verb === 'write') return { kind: 'file', operation: verb, path: rest, cwd: '/ws' };
  return text.startsWith('https:') ? { kind: 'url', url: text } : { kind: 'command', command: text, cwd: '/ws' };
}

/** Every import is also checked to be publishable under ruleset 2, with no entry that lacks an effect. */
function imported(format: AgentFormat, text: string, userFolder?: string) {
  const result = importPermissions(format, text, userFolder);
  if (!result.ok) throw new Error(JSON.stringify(result.errors));
  const checked = validateLayer({ source: `${result.source}ruleset: 2\n` }, 'org');
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  // An allow that lifts a default of deny for an ask rule is warned of, although it is needed.
  const dead = result.source.includes('command: deny') ? /denies it|cannot match/ : /no effect|cannot match/;
  expect(checked.warnings.filter(({ message }) => dead.test(message))).toEqual([]);
  const policy = preparePolicy(effectivePolicy(checked.layer).spec);
  const outcome = (tried: string, key = {}) => decide(policy, { action: actionOf(tried) }, { key });
  const notes = (kind: keyof typeof result.report) =>
    result.report[kind].map(({ line, path, message }) => `${line} ${path}: ${message}`).join('\n');
  const gives = (expected: Record<string, string>) =>
    expect(Object.fromEntries(Object.keys(expected).map((one) => [one, outcome(one).verdict]))).toEqual(expected);
  return { ...result, document: parse(result.source), notes, outcome, gives };
}

const settings = (permissions: object, others = {}) => JSON.stringify({ permissions, ...others }, null, 2);
const claude = (permissions: object, others = {}) => imported('claude', settings(permissions, others));
const cursor = (permissions: object) => imported('cursor', settings(permissions));
const toml = (...rules: object[]) =>
  rules
    .map((rule) => Object.entries({ toolName: 'run_shell_command', priority: 100, ...rule }))
    .map((fields) => `[[rule]]\n${fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('')}`)
    .join('');
const gemini = (...rules: object[]) => imported('gemini', toml(...rules));

describe('Claude Code', () => {
  it('ends a prefix at a word', () => {
    claude({ deny: ['Bash(ls:*)', 'Bash(npm publish *)', 'Bash(make clean)', 'Bash(yq*)', 'Bash(jq .[a]?)'] }).gives({
      ls: 'deny',
      'cd x && ls -l': 'deny',
      lsof: 'allow',
      'npm publish': 'deny',
      'npm publisher': 'allow',
      'make clean': 'deny',
      'make clean-all': 'allow',
      yqx: 'deny',
      'jq .[a]?': 'deny',
      'jq .ab': 'allow',
    });
  });

  it('asks by default only about the kinds that have an allow entry, and says so', () => {
    const { gives, notes } = claude({
      allow: ['Bash(npm run test:*)', 'Bash(git push:*)'],
      ask: ['Bash(git push o*)'],
    });
    gives({
      'npm run test': 'allow',
      'npm run test -- a': 'allow',
      'npm run tests': 'ask',
      'git push fork': 'allow',
      'git push origin': 'ask',
      'git push fork --force': 'ask',
      'https://a.example/': 'allow',
    });
    expect(notes('differs')).toMatch(/allows more than Claude Code.*defaults\.url, defaults\.tool to ask/);
  });

  it('anchors paths, and lets a Read deny block edits', () => {
    const deny = ['Read(//srv/keys/**)', 'Read(~/notes)', 'Read(/vault/**)', 'Read(*.sqlite)', 'Edit(./lock.json)'];
    claude({ deny: [...deny, 'Read(//d/work/**)', 'Edit(E:\\data\\**)'], ask: ['Read(plans)'] }).gives({
      'read /srv/keys/a': 'deny',
      'write /srv/keys/a': 'deny',
      'read /ws/srv/keys/a': 'allow',
      'cat ~/notes': 'deny',
      'read /ws/notes': 'allow',
      'read /ws/vault/a': 'deny',
      'read /ws/a/b.sqlite': 'deny',
      'read /ws/lock.json': 'allow',
      'write /ws/lock.json': 'deny',
      'rm lock.json': 'deny',
      'read D:\\work\\a': 'deny',
      'write E:\\data\\a': 'deny',
      'read /ws/plans/a': 'ask',
      'write /ws/plans/a': 'allow',
    });
    imported('claude', settings({ deny: ['Read(/plans/**)'] }), '~/.claude').gives({
      'read ~/.claude/plans/a': 'deny',
      'read /ws/plans/a': 'allow',
    });
  });

  it('keeps a relative allow at the top of the workspace', () => {
    const { gives, notes } = claude({
      allow: ['Edit(/src/**)', 'Edit(**/*.txt)', 'Edit(../lib/**)', 'Read(//opt/**)'],
    });
    gives({
      'write /ws/src/a': 'allow',
      'write /src/a': 'ask',
      'write /ws/vendor/src/a': 'ask',
      'write /ws/a/b.txt': 'allow',
      'write /tmp/b.txt': 'ask',
      'write /ws/lib/a': 'ask',
      'read /opt/a': 'allow',
      'read /ws/a': 'allow',
      'read /srv/a': 'ask',
    });
    expect(notes('differs')).toMatch(/allow\[2\].*left out/);
  });

  it('carries hosts, MCP names and whole tools', () => {
    const { gives, notes } = claude({
      allow: [
        'WebFetch(domain:Example.com)',
        'WebFetch(domain:*.b.test)',
        'WebFetch(domain:c.*.test)',
        'mcp__crm',
        'Bash',
      ],
      deny: ['mcp__crm__drop_all', 'WebSearch', 'Agent(model:large)', 'WebFetch(domain:x-*.example.com)'],
    });
    gives({
      'https://example.com/': 'allow',
      'https://x-1.example.com/': 'deny',
      'https://a.b.test/': 'allow',
      'https://b.test/': 'ask',
      'https://c.d.test/': 'ask',
      'tool crm/list': 'allow',
      'tool crm/drop_all': 'deny',
      'tool other/crm': 'ask',
      'tool claude/WebSearch': 'deny',
      'tool claude/Agent': 'deny',
      'tool claude/TodoWrite': 'allow',
      make: 'allow',
      'rm -r src': 'ask',
    });
    expect(notes('differs')).toMatch(/allow\[0\].*allows more: it covers the subdomains/);
    claude({ deny: ['WebFetch', 'Edit', 'mcp__*'] }).gives({
      'https://a.test/': 'deny',
      'write /ws/a': 'deny',
      'tool a/b': 'deny',
      'read /ws/a': 'allow',
    });
    claude({ deny: ['Read'] }).gives({ 'read /ws/a': 'deny', 'write /ws/a': 'deny', make: 'allow' });
    claude({ deny: ['*'] }).gives({ ls: 'deny', 'read /ws/a': 'deny' });
  });

  it('follows the default mode', () => {
    const allow = ['Bash(make:*)'];
    claude({ allow, defaultMode: 'dontAsk' }).gives({ make: 'allow', 'npm i': 'deny', 'read /ws/a': 'allow' });
    claude({ defaultMode: 'acceptEdits' }).gives({ 'write /ws/a': 'allow', 'write /srv/a': 'ask' });
    claude({ allow: [...allow, 'mcp__a'], defaultMode: 'bypassPermissions' }).gives({ 'npm i': 'allow' });
  });

  it('names a rule for what it covers', () => {
    const allow = ['mcp__github__get_issue', 'mcp__github__list_issues', 'Bash(7z:*)'];
    expect(claude({ allow, defaultMode: 'acceptEdits' }).document.rules.map(({ id }) => id)).toEqual([
      'allow-github-get-issue',
      'allow-github-list-issues',
      'allow-command',
      'allow-write-workspace',
      'own-tools',
    ]);
  });

  it('lists an allow that the floor still stops', () => {
    const { gives, notes } = claude({ allow: ['Bash(rm -rf /*)', 'Edit(CLAUDE.md)'] });
    gives({ 'rm -rf /etc': 'deny', 'write /ws/CLAUDE.md': 'ask' });
    expect(notes('differs')).toMatch(/allow\[0\].*hardline.*deny[^]*allow\[1\].*instructions.*ask/);
  });

  it('lists every entry that it does not carry', () => {
    const allow = ['Bash(rm -rf /)', 'Bash(make && make install)', 'Bash(git gc:*)', 'mcp__*', 'Bash(', 'Glob(src/**)'];
    const deny = ['Bash(git:*)', 'Write(.env)', 'Bash(run_in_background:true)', 'Read(${cwd}/a)', 'Grep'];
    const { document, notes, source } = claude({ allow, deny, additionalDirectories: [] }, { model: 'm', sandbox: {} });
    expect(document.rules.map(({ id }) => id)).toEqual(['deny-git']);
    expect(notes('differs').match(/\S+(?=: ".*left out)/g)).toEqual([
      ...['allow[0]', 'allow[1]', 'allow[2]', 'deny[2]', 'deny[3]', 'deny[4]', 'additionalDirectories'].map(
        (key) => `permissions.${key}`,
      ),
      'sandbox',
    ]);
    expect(notes('ignored').match(/\w+\[\d\]/g)).toEqual(['allow[3]', 'allow[4]', 'allow[5]', 'deny[1]']);
    expect(notes('not_policy')).toContain('model');
    expect(source).toMatch(/^# {3}line 14 permissions\.deny\[2\].*NOT DENIED/m);
  });
});

describe('Cursor', () => {
  it('tests the first word, and takes /x as absolute', () => {
    const { gives, notes } = cursor({
      allow: ['Shell(git)', 'Shell(npm:run *)', 'Shell(make all)', 'Mcp(crm:list_*)', 'Write(src/**)'],
      deny: ['Shell(rm)', 'Shell(curl:*)', 'Shell(git push)', 'Read(/srv/**)', 'WebFetch(*.ads.test)', 'Mcp(*:drop)'],
    });
    gives({
      'git commit': 'allow',
      'git push x': 'deny',
      gitk: 'ask',
      'npm run a': 'allow',
      'npm i': 'ask',
      'make all': 'ask',
      'rm a': 'deny',
      curl: 'deny',
      'read /srv/a': 'deny',
      'read /ws/srv/a': 'allow',
      'write /ws/src/a': 'allow',
      'https://a.ads.test/': 'deny',
      'tool crm/list_a': 'allow',
      'tool crm/drop': 'deny',
    });
    expect(notes('ignored')).toMatch(/Shell\(make all\).*first word/);
  });
});

describe('Codex', () => {
  const rules = `# comment with "a quote
prefix_rule(
    pattern = ['git', ["push", "pull"],],  # trailing commas
    decision = "forbidden",
    justification = """Use the
    release job""",
    match = ["git push origin", ["git", "pull"], "git fetch"],
    not_match = ["git status", "git -C x push"],
)
prefix_rule(pattern=["rm", "-r", "out"]); prefix_rule(["echo", "a #b", "*"], "prompt")
for name in ["a", "b"]:
    prefix_rule(pattern=["make"], decision="forbidden")
prefix_rule(pattern=["helm"] + VERBS, decision="forbidden")
host_executable(name="git", paths=["/usr/bin/git"])
`;

  it('carries literal prefixes', () => {
    const { gives, outcome } = imported('codex', rules);
    gives({
      'git pull': 'deny',
      'git pushy': 'allow',
      'rm -r out': 'allow',
      'rm -r src': 'ask',
      "echo 'a #b' '*' c": 'ask',
      "echo 'a #b' c": 'allow',
      make: 'allow',
    });
    expect(outcome('git push').reason).toBe('Use the release job.');
  });

  it('makes tests of the examples that hold, and lists all else', () => {
    const { document, notes } = imported('codex', rules);
    expect(document.tests).toEqual([
      { command: 'git push origin', expect: 'deny', rule: 'rule.deny-git-push' },
      { command: 'git pull', expect: 'deny', rule: 'rule.deny-git-push' },
      { command: 'git status', expect: 'allow' },
    ]);
    expect(notes('differs').match(/^\d+ [\w[\]]+/gm)).toEqual([
      '7 match[2]',
      '8 not_match[1]',
      '11 for',
      '13 prefix_rule',
      '14 host_executable',
    ]);
  });
});

describe('Gemini CLI', () => {
  it('makes a default of a catch-all that lies under the other rules', () => {
    gemini(
      { commandPrefix: ['npm test', 'make'], decision: 'allow' },
      { commandPrefix: 'helm', decision: 'ask_user' },
      { decision: 'deny', priority: 1 },
    ).gives({ 'npm test': 'allow', 'npm tests': 'deny', 'make a': 'allow', 'helm install a b': 'ask' });
    gemini({ commandPrefix: 'make', decision: 'allow' }, { decision: 'deny', priority: 200 }).gives({ make: 'deny' });
    gemini({ toolName: '*', decision: 'deny', priority: 0 }, { commandPrefix: 'make', decision: 'allow' }).gives({
      'make a': 'allow',
      'npm i': 'deny',
      'read /ws/a': 'deny',
      'tool a/b': 'deny',
    });
  });

  it('lets a deny win over an allow of higher priority, and says so', () => {
    const { outcome, notes } = gemini(
      { commandPrefix: 'git', decision: 'deny', denyMessage: 'No git' },
      { commandPrefix: 'git commit', decision: 'allow', priority: 200 },
    );
    expect(outcome('git commit')).toMatchObject({ verdict: 'deny', reason: 'No git.' });
    expect(notes('differs')).toMatch(/^7 rule\[1\].*outranked the deny on line 1/m);
  });

  it('carries what globs can say of an expression, and widens only a deny', () => {
    const { gives, notes } = gemini(
      { commandRegex: 'npm\\s+(ci|run build)"', decision: 'allow' },
      { commandRegex: 'make [a-z]+', decision: 'allow' },
      { commandRegex: 'helm dels?\\b', decision: 'deny' },
      { commandRegex: '^curl', decision: 'deny' },
      { commandRegex: 'yarn add|--unsafe', decision: 'deny' },
      { argsPattern: '"command":"pip .*--user', decision: 'deny' },
      { toolName: 'write_file', argsPattern: '\\.lock"', decision: 'deny' },
    );
    gives({
      'npm ci': 'allow',
      'npm run build': 'allow',
      'npm ci x': 'ask',
      'make a': 'ask',
      'helm del a': 'deny',
      curl: 'ask',
      'yarn add a': 'deny',
      'ls --unsafe': 'deny',
      'pip install --user a': 'deny',
      'write /ws/a': 'allow',
    });
    expect(notes('ignored')).toContain('rule[3]');
    expect(notes('differs')).toMatch(/rule\[1\].*left out[^]*rule\[2\].*covers more[^]*rule\[6\].*NOT DENIED/);
  });

  it('reads tool names, modes and the other limits', () => {
    const { gives, outcome } = gemini(
      { toolName: ['mcp_crm_*', 'mcp_wiki_get_page'], decision: 'allow' },
      { toolName: 'drop', mcpName: 'crm', decision: 'deny', priority: 200 },
      { toolName: 'mcp_db_*', decision: 'allow', modes: ['yolo'] },
      { toolName: 'mcp_hr_*', decision: 'allow', subagent: 'reviewer' },
      { toolName: 'write_file', decision: 'deny', modes: ['plan'] },
      { commandPrefix: 'helm', decision: 'deny', modes: ['yolo'] },
      { commandPrefix: 'make', decision: 'deny', interactive: false },
    );
    gives({
      'tool crm/list': 'allow',
      'tool wiki/get_page': 'allow',
      'tool crm/drop': 'deny',
      'tool db/query': 'ask',
      'tool hr/query': 'ask',
      'write /ws/a': 'allow',
      helm: 'deny',
      make: 'allow',
    });
    expect(outcome('make', { unattended: true }).verdict).toBe('deny');
  });
});

describe('any format', () => {
  const token = `ghp_${'a1B2c3D4e'.repeat(4)}`;
  const password = 'Zx9?qTr4wPlum';

  it.each<[AgentFormat, string]>([
    [
      'claude',
      settings(
        {
          allow: [
            `Bash(GH_TOKEN=${token} gh pr list)`,
            `Bash(PGPASSWORD=${password} psql:*)`,
            `Bash(login ${password})`,
          ],
          deny: [`Bash(deploy ${token}:*)`, `Write(${token})`, 'Bash(unlock plainwords)'],
        },
        { env: { VAULT_KEY: 'plainwords' }, [token]: 1 },
      ),
    ],
    ['cursor', settings({ allow: [`Shell(gh:${token})`], deny: [`Shell(deploy:${token})`] })],
    [
      'codex',
      `prefix_rule(["deploy", "${token}"], "forbidden", ["deploy ${token}"], justification="not ${token}")
prefix_rule(["mysql", "--password=${password}"])`,
    ],
    ['gemini', toml({ commandPrefix: `deploy ${token}`, decision: 'deny', denyMessage: token })],
  ])('lets no secret out of %s, and still denies', (format, text) => {
    const { source, report, gives } = imported(format, text);
    expect(source + JSON.stringify(report)).not.toMatch(/a1B2c3|qTr4wPlum|plainwords/i);
    gives({ [`deploy ${token}`]: 'deny' });
  });

  it.each<[AgentFormat, string, number, RegExp]>([
    ['claude', '{\n"permissions": {\n"deny": ["a" "b"]}}', 3, /invalid JSON: comma expected/],
    ['claude', '{"permissions": {\n"deny": "Bash"}}', 2, /must be a list/],
    ['cursor', '{"permissions": {"deny": [\n\n7]}}', 3, /must be text/],
    ['claude', '{"model": "m"}', 1, /no "permissions"/],
    ['claude', '['.repeat(200_000), 1, /nested too deeply/],
    ['claude', ' '.repeat(600_000), 1, /over 512 KiB/],
    ['claude', settings({ deny: ['Shell(rm)'] }), 1, /--from cursor/],
    ['claude', settings({ allow: Array(5001).fill('Bash') }), 5004, /more than 5000/],
    ['codex', '\nprefix_rule(pattern=["a])', 2, /never closed/],
    ['codex', 'prefix_rule(pattern=["a"]\ndecision="prompt")', 2, /comma is missing/],
    ['codex', 'prefix_rule(pattern=["a"],\ndecision="deny")', 2, /"forbidden"/],
    ['codex', 'prefix_rule(pattern=[])', 1, /list of words/],
    ['codex', '', 1, /no prefix_rule/],
    ['gemini', '[[rule]]\n\ntoolName = shell', 3, /invalid TOML/],
    ['gemini', toml({ decision: 'deny' }, { decision: 'block' }), 5, /rule\[1\]\.decision must be/],
  ])('refuses bad input %# with its line', (format, text, line, message) => {
    expect(importPermissions(format, text)).toMatchObject({
      errors: [{ line, message: expect.stringMatching(message) }],
    });
  });

  it('reads comments, a byte-order mark and CRLF as a clean file', () => {
    const text = '\uFEFF// ours\r\n{"permissions": {/* all */ "deny": ["Bash(ls)",],},}\r\n';
    expect(imported('claude', text).document).toEqual(claude({ deny: ['Bash(ls)'] }).document);
  });

  it("tells the formats from each other and from Hermes'", () => {
    const texts = [
      settings({ deny: ['Bash'] }),
      settings({ deny: ['Read(a)'] }),
      toml({}),
      'prefix_rule(["a"])',
      'a: b',
    ];
    expect(texts.map(likelyFormats)).toEqual([['claude'], ['claude', 'cursor'], ['gemini'], ['codex'], []]);
  });
});
