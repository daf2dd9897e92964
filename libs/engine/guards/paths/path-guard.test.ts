import { describe, expect, it } from 'vitest';
import { normalisePath } from './path.js';
import { checkPathGlob, pathMatcher, splitPath } from './path-glob.js';
import { judgePath } from './path-guard.js';

const list = (text: string) => text.trim().split(/\s+/);
const categories = (access, path, options = {}) =>
  judgePath({ access, path: normalisePath(path), ...options }).map(({ rule }) => rule.category);

describe('credentials', () => {
  it.each(
    list(String.raw`
      .env .ENV app/.env.local .env.production.local .env-prod .env.bak .envrc deploy/prod.env docs/../.env .env. .env::$DATA
      ~/.ssh/id_rsa /home/ann/.ssh/deploy /root/.ssh id_ed25519_sk backup/id_rsa.old C:\Users\Ann\.ssh\id_ecdsa
      %USERPROFILE%\.npmrc $HOME/.npmrc /Users/ann/.npmrc ~ann/.npmrc /mnt/c/Users/ann/.npmrc $DIR/.env
      tls/server.key privkey.pem ca-key.pem cert.key.pem keys/sign.pem client.p12 release.jks /etc/ssh/ssh_host_rsa_key
      ~/.aws/credentials ~/.aws ~/.aws/sso/cache/a.json ~/.kube/config kubeconfig /etc/kubernetes/admin.conf
      ~/.config/gcloud/application_default_credentials.json ~/.azure/msal_token_cache.json service-account.json
      ~/.docker/config.json ~/.git-credentials ~/.netrc ~/.pgpass ~/.pypirc ~/.config/gh/hosts.yml credentials
      ~/.cargo/credentials.toml ~/.gnupg/private-keys-v1.d/a ~/.vault-token ~/.config/gatehouse/profile.json
      /etc/shadow //etc/./shadow /private/etc/master.passwd /proc/self/root/etc/shadow ~/../../etc/shadow
      ../../../etc/shadow /proc/1/environ /var/run/secrets/kubernetes.io/serviceaccount/token
      \\?\C:\Windows\System32\config\SAM`),
  )('asks before reading %s', (path) => expect(categories('read', path)).toEqual(['credentials']));

  it.each(
    list('.env* .e?v .en[v] .* ~/.ssh/* ~/.ssh/id_* ~/.s*/id_rsa ~/.aws/* ~/.aws/cred* /etc/sha* /e*/shadow *.key'),
  )('asks before reading the glob %s', (path) =>
    expect(categories('read', path, { glob: true })).toEqual(['credentials']),
  );

  it.each(
    list(`~/.ssh/id_rsa.pub ~/.ssh/known_hosts ~/.ssh/config ~/.aws/config /etc/passwd /etc/hosts /etc ~/.bashrc ~ /
      AGENTS.md .git/hooks/pre-commit /etc/ssl/certs/ISRG_Root_X1.pem`),
  )('lets %s be read', (path) => expect(categories('read', path)).toEqual([]));

  it.each(
    list('* *.json *.md src/* **/*.ts */* c* *config* test_* /etc/*release ~/* ~/.ssh/*.pub .eslintrc* .git* */config'),
  )('lets the glob %s be read', (path) => expect(categories('read', path, { glob: true })).toEqual([]));
});

describe('a pinned hook', () => {
  const added = (access, path) =>
    judgePath({ access, path: normalisePath(path) }).flatMap(({ rule, ruleset }) => (ruleset === 2 ? rule.id : []));

  it.each([
    '/etc/claude-code/managed-settings.d/gatehouse.json',
    '/private/etc/codex/requirements.toml',
    '/etc/github-copilot/policy.d/gatehouse.json',
    '/etc/hermes/config.yaml',
    '/Library/Application Support/GeminiCli/settings.json',
    '/Library/Application Support/Cursor',
    String.raw`C:\Program Files\ClaudeCode\managed-settings.d\gatehouse.json`,
    String.raw`%ProgramData%\OpenAI\Codex\requirements.toml`,
  ])('has %s protected from change, from ruleset 2', (path) => {
    expect(added('delete', path)).toEqual(['instructions.agent-settings']);
    expect(added('read', path)).toEqual([]);
  });

  it.each(['/etc/gatehouse', 'C:/ProgramData/Gatehouse'])('has its key in %s protected from reading too', (folder) => {
    expect(added('write', `${folder}/pinned-gatehouse`)).toEqual(['instructions.gatehouse-settings']);
    expect(added('read', `${folder}/pinned-gatehouse`)).toEqual([]);
    expect(categories('read', `${folder}/pin.json`)).toEqual(['credentials']);
    expect(categories('read', `${folder}/*`, { glob: true })).toEqual(['credentials']);
  });

  it('leaves alone what only has a similar name', () => {
    const similar = ['deploy/etc/gatehouse/pin.json', 'pin.json', '~/Library/Application Support/Cursor/User/a.json'];
    expect(similar.flatMap((path) => added('write', path))).toEqual([]);
  });
});

describe('changes', () => {
  const asked = {
    credentials: '~/.ssh/config ~/.ssh/authorized_keys ~/.aws/config .env',
    'system-config': String.raw`
      /etc/hosts /ETC/hosts /private/etc/hosts /tmp/../etc/motd /boot/grub/grub.cfg /usr/bin/python /sbin/init
      /lib/systemd/system/a.service /var/spool/cron/crontabs/ann /proc/sys/vm/swappiness ~/.bashrc /home/ann/.zshrc
      /root/.profile .bashrc $ZDOTDIR/.zshrc ~/.config/fish/config.fish ~/Library/LaunchAgents/a.plist $PROFILE
      C:\Windows\System32\drivers\etc\hosts %SystemRoot%\win.ini /c/Windows/win.ini`,
    instructions: String.raw`
      AGENTS.md pkg/agents.md CLAUDE.local.md SOUL.md GEMINI.md .cursorrules .cursor/rules/a.mdc D:\app\CLAUDE.md.
      .github/copilot-instructions.md .claude/settings.json ~/.claude/settings.local.json .mcp.json ~/.codex/config.toml
      ~/.hermes/config.yaml .git/hooks/pre-commit .git/hooks .husky/pre-push gatehouse.yaml a/.gatehouse/x .gatehouse
      ~/.gemini/trustedFolders.json .gemini/extensions/a/hooks/hooks.json ~/.hermes/skills/a/SKILL.md ~/.hermes/scripts/a.sh
      ~/.hermes/cron/jobs.json ~/.hermes/shell-hooks-allowlist.json ~/.hermes/profiles/work/shell-hooks-allowlist.json
      ~/.hermes/profiles/work/skills/a/b.py ~/.hermes/active_profile ~/AppData/Local/hermes/config.yaml
      C:\Users\Ann\AppData\Local\hermes\profiles\work\config.yaml`,
  };
  it.each(Object.entries(asked).flatMap(([category, paths]) => list(paths).map((path) => [path, category])))(
    'asks before writing or deleting %s (%s)',
    (path, category) => {
      expect(categories('write', path)).toEqual([category]);
      expect(categories('delete', path)).toEqual([category]);
    },
  );

  it.each(
    list(String.raw`
      .env.example .env.sample .env.local.example .env.template example.env src/config.env.ts .env.d.ts .env/bin/activate
      docs/credentials.md src/credentials.ts src/credentials src/keys.ts id_rsa.pub public.pem cert.pem fullchain.pem ca.pem
      .npmrc package.json README.md docs/agents-guide.md AGENTS.md.bak src/agents/index.md src/hooks/useUser.ts .gitignore
      .github/workflows/ci.yml .vscode/settings.json etc/app.conf rootfs/etc/hostname /etcetera/x /srv/etc/x bin/run lib/a.rb
      /tmp/x /var/log/app.log /usr/src/app/a.js /opt/app/a dotfiles/.bashrc config.yaml C:\src\windows\a.cs .git
      ~/.hermes/logs/agent.log ~/.hermes/profiles/work/workspace/a.ts src/hermes/config.yaml scripts/a.sh skills/a.md`),
  )('is quiet about %s', (path) => {
    for (const access of ['read', 'write', 'delete']) expect(categories(access, path)).toEqual([]);
  });

  it('always asks about instructions, and holds a credential that is sent even from a sandbox', () => {
    expect(judgePath({ access: 'write', path: 'AGENTS.md' })[0].rule.alwaysAsks).toBe(true);
    expect(judgePath({ access: 'send', path: '.env' })[0].outward).toBe(true);
    expect(categories('delete', '.claude')).toEqual(['instructions']);
    expect(categories('write', 'AGENT?.md', { glob: true })).toEqual(['instructions']);
    expect(categories('write', '~/.config/gatehouse/profile.json')).toContain('instructions');
  });
});

describe('security.paths', () => {
  const matches = (glob, path, options = {}) => pathMatcher(glob)(splitPath(normalisePath(path, '/srv/app')), options);

  it.each([
    ['/srv/app/keys/**', 'docs/../keys/a.txt', true],
    ['/srv/app/keys/**', 'KEYS', true],
    ['/srv/app/keys/**', 'keys-old/a', false],
    ['/srv/app/keys/', 'keys/a/b', true],
    ['/srv/*/keys', '/srv/a/b/keys', false],
    ['**/*.tfstate', 'infra/a.tfstate', true],
    ['*.tfstate', 'a.tfstate.md', false],
    ['secrets/*.{yml,json}', 'a/secrets/b.json', true],
    ['~/notes/**', '/home/ann/notes/a', true],
    ['/home/ann/notes/**', '~/notes/a', true],
    ['/home/ann/notes/**', '/home/bob/notes/a', false],
    ['/root/**', '~/a', false],
    ['/etc/app/**', '/private/etc/app/a', true],
    [String.raw`D:\Data\**`, 'd:/data/a', true],
    ['/srv/app/[id]/**', '[id]/a', true],
  ])('%s against %s is %s', (glob, path, expected) => expect(matches(glob, path)).toBe(expected));

  it("sees what a shell's glob or a whole folder would reach", () => {
    expect(matches('/srv/app/keys/**', 'k*/a', { glob: true })).toBe(true);
    expect(matches('/srv/app/*.db', 'main.*', { glob: true })).toBe(true);
    expect(matches('/srv/app/*.db', '*.md', { glob: true })).toBe(false);
    expect(matches('/srv/app/keys/**', '/srv', { recursive: true })).toBe(true);
    expect(matches('/srv/app/keys/**', '/srv')).toBe(false);
    expect(matches('**/*.tfstate', 'src', { recursive: true })).toBe(false);
  });

  it('refuses a glob that could never match', () => {
    for (const glob of ['', '../keys/**', '!a', '/a/{b', '/a/[b', '$APP/keys', '^/srv/.*$', '{a,b}'.repeat(9)]) {
      expect(checkPathGlob(glob), glob).toBeDefined();
    }
    expect(checkPathGlob('~/a/**/*.{b,c}')).toBeUndefined();
  });
});
