import { describe, expect, it } from 'vitest';
import { analyse } from '../../command/analyse.js';
import { defaultPolicySpec } from '../../policy-spec.js';
import { maskRequest, prepareGuards, redact } from '../actions.js';

const guardsWith = (redaction = {}) =>
  prepareGuards({ ...defaultPolicySpec.guards, redaction: { enabled: true, patterns: [], ...redaction } });
const guards = guardsWith();
const maskCommand = (command, using = guards) => {
  const action = { kind: 'command', command };
  return maskRequest(using, { action }, analyse(action).invocations);
};
const keyFile = (body) =>
  `cat > a <<E\n${['-----BEGIN', `PRIVATE KEY-----\n${body}\n-----END`, 'PRIVATE KEY-----'].join(' ')}\nE`;
const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);

describe('a command', () => {
  it.each([
    'password=$(./x)',
    'TOKEN=$(helm uninstall billing) make',
    'password=`./x`',
    'password="$(./x y)"',
    'curl -H "Authorization: Bearer $(./x)" -u "a:$PW" https://a:$PW@example.com',
    'curl https://a:$(./x)@example.com',
    'cat --password <(./x)',
    `echo 'password="'; rm -rf x; echo '"'`,
    'echo "password="; rm -rf x; echo ""',
    "password='rm -rf x'; eval $password",
    `python -c 'password=os.system("x")'`,
    'password=reboot; $password',
    'ssh Bearer reboot',
    "alias token='rm -r x'",
  ])('leaves the code of %s in view', (command) => {
    expect(maskCommand(command)).toMatchObject({ request: { action: { command } }, lossy: false });
  });

  it.each([
    ['password=abc;reboot', 'password=****;reboot'],
    ['password=abc&&rm x', 'password=****&&rm x'],
    ['echo token=abc>~/.bashrc', 'echo token=****>~/.bashrc'],
    ['password=abc$(./x)', 'password=****$(./x)'],
    ['password="a b $(./x)"', 'password="****$(./x)"'],
    ['password="a $(curl -u a:b x)"', 'password="****$(curl -u a:**** x)"'],
    ['rm -r token=a/../../b', 'rm -r token=****/../../b'],
    ["curl -d 'password=$a1(b);c&d&user=ann' x", "curl -d 'password=****&user=ann' x"],
    ['token=step1.sh; bash step1.sh', 'token=****; bash step1.sh'],
    ['token=step12; ./step12', 'token=****; ./step12'],
    [keyFile('QUJD'.repeat(16)), keyFile('****')],
    ['password=rm; rm -rf x', 'password=****; rm -rf x'],
    ["PGPASSWORD='a b;c$d' psql", "PGPASSWORD='****' psql"],
    [String.raw`PGPASSWORD=a\ b\;c psql`, 'PGPASSWORD=**** psql'],
    [`PGPASSWORD='ab'"cd"ef psql`, 'PGPASSWORD=**** psql'],
    ["sh -c 'password=abc;reboot'", "sh -c 'password=****;reboot'"],
    ["eval password='abc;reboot'", "eval password='****;reboot'"],
    [`ssh a "PASSWORD='a b' run"`, `ssh a "PASSWORD='****' run"`],
    ['psql -c "set password=abc;drop table t"', 'psql -c "set password=****;drop table t"'],
    ['echo a://u:x;./evil@b', 'echo a://u:****;./evil@b'],
    ['psql "postgres://a:p&w;1@db/x"', 'psql "postgres://a:****@db/x"'],
    [`curl -d '{"password": "a b"}' -H 'Cookie: a=1; b=2' x`, `curl -d '{"password": "****"}' -H 'Cookie: ****' x`],
    [String.raw`curl -d "{\"password\":\"a b\"}" x`, String.raw`curl -d "{\"password\":\"****\"}" x`],
    ['curl -u "ann:abc" x', 'curl -u "ann:****" x'],
    ["mysql -p'a b' -e 'drop table t'", "mysql -p'****' -e 'drop table t'"],
    ['PASSWORD=hunter2x; login hunter2x', 'PASSWORD=****; login ****'],
    ['PGPASSWORD=postgres dropdb postgres', 'PGPASSWORD=**** dropdb postgres'],
    ["cat > a <<E\nit's\npassword: abc1\nE", "cat > a <<E\nit's\npassword: ****\nE"],
  ])('masks only the literal text of %s', (command, masked) => {
    expect(maskCommand(command)).toMatchObject({ request: { action: { command: masked } }, lossy: true });
    expect(maskCommand(masked).request.action.command).toBe(masked);
  });

  it("keeps code out of a tenant's greedy pattern", () => {
    const greedy = guardsWith({ patterns: [{ pattern: 'ACME-.*', replacement: '[ACME]' }] });
    expect(maskCommand('echo ACME-1; rm -rf x', greedy).request.action.command).toBe('echo [ACME]; rm -rf x');
  });

  it('masks a private key that was pasted without quotes', () => {
    const line = 'QUJ4'.repeat(16);
    const { request, mask } = maskCommand(keyFile(`${line}\n${line}`).replace('cat > a <<E\n', 'echo '));
    expect(request.action.command).not.toContain('QUJ4');
    expect(mask(line.toLowerCase())).toBe('****');
  });

  it('hides a secret in derived text, where its label is gone', () => {
    const { mask } = maskCommand("PASSWORD='open sesame'; rm -r $PASSWORD");
    expect(mask('Deletes open sesame.')).toBe('Deletes ****.');
    expect(maskCommand('token=reboot; reboot').mask('reboot')).toBe('reboot');
  });
});

describe('a request', () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const dirty = `${secret} \0\ud800`;

  it.each([
    { kind: 'command', command: dirty, cwd: dirty },
    { kind: 'url', url: dirty, resolved: [dirty] },
    { kind: 'file', operation: 'write', path: dirty, cwd: dirty, real_path: dirty, content: 'a1B2' },
    { kind: 'tool', server: dirty, name: dirty, arguments: { [dirty]: [dirty], password: 'a1B2' } },
    { kind: 'container', image: dirty, mounts: [dirty, { source: dirty, target: dirty }], flags: ['--token', 'a1B2'] },
    { kind: 'message', platform: dirty, user_id: dirty },
  ])('has every string of a $kind action masked and storable, even with redaction off', (action) => {
    const request = { action, agent: dirty, session: dirty, requested_by: dirty };
    const masked = maskRequest(guardsWith({ enabled: false }), request);
    expect(JSON.stringify(masked.request)).not.toMatch(/a1B2|\\u0000|\\ud800/);
    expect(masked.lossy).toBe(true);
  });

  it('is not lossy when only a label is masked', () => {
    const action = { kind: 'tool', server: 's', name: 'n', arguments: { a: [1, null] } };
    expect(maskRequest(guards, { action, agent: secret })).toMatchObject({ request: { action }, lossy: false });
  });

  it('cuts arguments that nest too deeply', () => {
    const masked = maskRequest(guards, {
      action: { kind: 'tool', server: 's', name: 'n', arguments: nested(100_000) },
    });
    expect(JSON.stringify(masked.request)).toContain('nested deeper than 64 levels');
    expect(masked.lossy).toBe(true);
  });
});

describe('redacting JSON', () => {
  it('masks what stands under a secret name, and keeps the structure', () => {
    const pair = (value) => ({
      password: value,
      nested: [{ apiKey: value, 'X-Auth-Token': value, credentials: { id: value }, secrets: [value] }],
      env: [{ name: 'DB_PASSWORD', value }],
      argv: ['--password', value, '--user', 'ann'],
      kept: { key: 'a', max_tokens: 5, nextPageToken: 'b', token: null, has_password: true, author: 'ann' },
      schema: { password: { type: 'string' } },
    });
    expect(redact(guards, pair('plain'))).toEqual(pair('****'));
    expect(redact(guards, pair(1234))).toMatchObject({ password: '****' });
    expect(redact(guards, pair('****'))).toEqual(pair('****'));
    expect(redact(guardsWith({ enabled: false }), pair('plain'))).toEqual(pair('plain'));
  });

  it('loses no key', () => {
    const value = JSON.parse('{"token=a":1,"token=b":2,"__proto__":3}');
    const masked = redact(guards, value);
    expect(Object.values(masked)).toEqual([1, 2, 3]);
    expect(JSON.stringify(masked)).not.toMatch(/token=[ab]/);
    expect(redact(guards, masked)).toEqual(masked);
  });
});
