import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkRegex } from '../regex.js';
import { Masker, maskText } from './masker.js';
import { maskablePieces } from './pieces.js';

const body = (length: number) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
const armour = (word: string) => `-----${word} RSA PRIVATE KEY-----`;
const key = (gap: string) => [armour('BEGIN'), body(64), body(64), 'Zm9v', armour('END')].join(gap);
const jwt = `eyJ${body(17)}.eyJ${body(40)}.${body(43)}`;

describe('masking text', () => {
  it.each([
    ...Object.entries({ 'sk-': 48, 'sk-ant-': 95, AIza: 35, ghp_: 36, github_pat_: 82, 'glpat-': 20, gth_: 64 }),
    ...Object.entries({ 'xoxb-': 40, sk_live_: 24, hf_: 34, npm_: 36, 'pypi-': 90, 'SG.': 66, 'xai-': 80, gsk_: 52 }),
  ])('keeps only the prefix %s', (prefix, length) => {
    for (const lead of ['see ', '"', String.raw`a\n`, '\x1b[31m', 'k%3D']) {
      expect(maskText(`${lead}${prefix}${body(length)}, ok`)).toBe(`${lead}${prefix}****, ok`);
    }
  });

  it.each(
    [
      [
        'Bearer §',
        'Authorization: Bearer §',
        'authorization: Basic §',
        'Authorization: §',
        'x-api-key: §',
        'Cookie: §',
      ],
      [
        'token=§',
        'password=§',
        'passwd=§',
        'PGPASSWORD=§ psql',
        'DB_PASS=§',
        'export GITHUB_TOKEN="§"',
        'csrftoken=§;',
      ],
      ['aws_secret_access_key = §', '  password: §', 'client_secret: "§"', "'apiKey' => '§',", 'SECRET_KEY_BASE=§'],
      [
        '{"password":"§","user":"ann"}',
        '{"log":"password=§","n":1}',
        String.raw`"{\"token\": \"§\"}"`,
        'x-auth-token: §',
      ],
      ['https://a.example/?access_token=§&page=2', '/cb?password=§&a=b', '/b?X-Amz-Signature=§', '//r/:_authToken=§'],
      ['postgres://app:§@db/x', 'redis://:§@db:6379', 'https://ann@example.com:§@example.org/', 'Server=a;Pwd=§'],
      [
        '--password §',
        '--api-key=§',
        '--token "§" -v',
        'mysql -u root -p§ db',
        'sshpass -p § ssh a',
        'curl -u ann:§ a',
      ],
      [
        'docker login -u a -p § r',
        'redis-cli -a § ping',
        "CREATE USER a IDENTIFIED BY '§';",
        "ALTER ROLE a PASSWORD '§'",
      ],
      ['echo § | docker login --password-stdin', 'aws configure set aws_secret_access_key §', 'openssl -passin pass:§'],
      [
        'machine a login b password §',
        '-Password "§"',
        '<password>§</password>',
        'ENV API_TOKEN §',
        'the token: § is new',
      ],
      [
        'gh secret set A --body §',
        "gh secret set A -b '§' -R a/b",
        'gh secret set A --body=§',
        'gh secret set A <<< §',
      ],
      ['printf %s § | gh secret set A', String.raw`printf '%s\n' "§" | npx wrangler secret put A`],
      ['echo -n § | docker secret create a -', 'az keyvault secret set -n a --value §', 'sudo -S id <<< "§"'],
      ['connect(password=§)', 'f(g(password=§));', 'f(password=§, a=1)', 'f(password=§).then(g)', '[password=§]'],
      ['password=SecretStr("§")', 'user[password]=§', '    token = §', 'self.password = "§"'],
    ].flat(),
  )('masks %s', (form) => {
    expect(maskText(form.replace('§', 'hunter2x'))).toBe(form.replace('§', '****'));
  });

  it.each([
    [`AKIA${body(16).toUpperCase()}`, 'AKIA****'],
    [`sk-proj-${body(40)}_${body(40)}`, 'sk-****'],
    [`sk-${'a'.repeat(48)}`, 'sk-****'],
    [`OPENAI_API_KEY=sk-${body(48)}`, 'OPENAI_API_KEY=sk-****'],
    [`token=ghp_${body(36)}`, 'token=****'],
    [`Bearer ${jwt}`, 'Bearer ****'],
    [`id ${jwt}.`, 'id eyJ****.'],
    [`/bot123456789:${body(35)}/getMe`, '/bot123456789:****/getMe'],
    [`https://${body(40)}@example.com/a.git`, 'https://****@example.com/a.git'],
    [`MAPS_KEY=${body(24)}`, 'MAPS_KEY=****'],
    ['password=p@$$w0rd!&"x;y next', 'password=**** next'],
    ['password=$ecret1', 'password=****'],
    ['password="correct horse" a', 'password="****" a'],
    ['Authorization: see password=abc', 'Authorization: see password=****'],
    ['https://x-access-token:abc@example.com/a', 'https://x-access-token:****@example.com/a'],
    ['PASSWORD=${DB_PASSWORD:-abc}', 'PASSWORD=${DB_PASSWORD:-****}'],
    ['postgres://a:#bc@db http://a.example:#@b', 'postgres://a:****@db http://a.example:#@b'],
    ['token=\x1b[1mabc\x1b[0m', 'token=\x1b[1m****\x1b[0m'],
    [`iVBOR/gAAAA${body(60)}`, `iVBOR/gAAAA${body(60)}`],
    ['password: swordfish', 'password: ****'],
    ['mysql://a:p@ss#w@db/x', 'mysql://a:****@db/x'],
    ['mysql://a:pa/ss@db/x', 'mysql://a:****@db/x'],
    ['{"password":1234,"token":null,"a":1}', '{"password":"****","token":null,"a":1}'],
    ['mysql://a:1234@db/x', 'mysql://a:****@db/x'],
    [key('\n'), `${armour('BEGIN')}\n****\n${armour('END')}`],
    [key('\r\n  '), `${armour('BEGIN')}\r\n  ****\r\n  ${armour('END')}`],
    [JSON.stringify(key('\n')), JSON.stringify(`${armour('BEGIN')}\n****\n${armour('END')}`)],
    [`${armour('BEGIN')}\n${body(64)}\nwas cut off.`, `${armour('BEGIN')}\n****\nwas cut off.`],
    ['a\0b\ud800', 'a␀b\ufffd'],
  ])('masks case %#', (text, masked) => expect(maskText(text)).toBe(masked));

  it.each(
    [
      [
        'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
        `sha256:${'ab12'.repeat(16)}`,
        `integrity sha512-${body(86)}==`,
      ],
      [
        '123e4567-e89b-12d3-a456-426614174000',
        `task-${body(48)}`,
        'sk-learn-is-not-a-key-at-all',
        'npm_config_registry',
      ],
      ['The bearer of this letter', 'Bearer tokens expire.', 'Reset your password: it has expired.', 'Enter password:'],
      ['use --password to set it', 'max_tokens=4096', 'token_type: bearer', 'tokenizer=gpt2', 'password_file=/run/pw'],
      [
        'password: string;',
        'const token = await next();',
        'if (password == other)',
        'token = self.next_token',
        'PWD=/srv',
      ],
      [
        'token: ${{ secrets.TOKEN }}',
        'PASSWORD=$DB_PASSWORD',
        'author: ann2',
        'key: value1',
        'PRIMARY_KEY=id',
        'bypass=1',
      ],
      [
        'https://example.com:8080/a@b',
        'git@example.com:a/b.git',
        'ssh://git@example.com/a',
        'mkdir -p a',
        'mysql -p db',
      ],
      ['-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOC', 'hf_hub_download', 'Authorization: see the manual'],
    ].flat(),
  )('leaves %s alone', (text) => expect(maskText(text)).toBe(text));

  it.each([
    'client = Client(api_key=api_key, timeout=30)',
    'link = connect(user=user, password=password)',
    'connect(\n    password=db_password,\n)',
    'login(token=args.token, retries=3)',
    'token=lexer.next_token()',
    'password=os.environ["DB_PASSWORD"]',
    'password=getpass("Password? ")',
    'password=hash(password)',
    'def load(path, password=None):',
    "def ask(prompt='Password: ', stream=None):",
    'answer = input("Password: ")',
    '    token = Keyword',
    'password = CharField("label")',
    'get(url, auth=BasicAuth("ann", pw))',
    'self.password = password',
    'const token = accessToken;',
    '    token = next_item',
    '    secret: SecretStr',
    'for token in tokens: count[token]=1',
    "fetch(url, { credentials: 'same-origin' });",
    '<Login user={user} password={password} />',
    'token=$1',
    'password=$entered',
    'password="$entered"',
    'echo "$value" | gh secret set A',
    "gh issue comment 7 --body 'This one is no secret'",
    'gh secret set A < a.txt',
    'connect(f"Server={host};UID={user};PWD={password}")',
    'Format("Uid={0};Pwd={1};", user, secret)',
    'SHLVL=1;PWD=/srv/app;TERM=xterm',
  ])('leaves the code %j alone', (code) => expect(maskText(code)).toBe(code));

  it.each([
    ['POSTGRES_PASSWORD=§', 'password'],
    ['mysql --password=§', 'password'],
    ['User(name=ann, password=§)', 'swordfish'],
    ['password = §', 'correct_horse'],
    ['  password: §', 'SuperSecret'],
    ['password=§', 'my.dog'],
    ['password="§"', ') a'],
    ['\ttoken = §', 'kqzvbnWmxplrtyhgfd'],
    ['password=§', 'sword(fish)'],
    ['password=§', 'fish)'],
    ['f(password=§)', 'a)b'],
    ["password='§'", '$ecret'],
    ['{"password": "§"}', '$ecret'],
    ['password="§"', '$ix pence'],
    ['Driver={ODBC Driver 18};Uid=sa;Pwd={§};Encrypt=yes', 'a;b c}}d'],
    ['Password={§}; User Id=sa', 'a;b c'],
    ['DSN=erp;UID=sa;PWD={§}', 'swordfish'],
    ['DSN=erp;UID=sa;PWD=§', 'swordfish'],
  ])('masks %s although %s resembles code', (form, secret) => {
    expect(maskText(form.replace('§', () => secret))).toBe(form.replace('§', '****'));
  });

  it("applies a tenant's patterns, once", () => {
    const masker = new Masker([
      { pattern: 'MY_SECRET_[A-Z0-9]+', replacement: 'MY_SECRET_****' },
      { pattern: '(?i)host', replacement: '[HOST]' },
    ]);
    expect(masker.mask('😀 MY_SECRET_A1 on host')).toBe('😀 MY_SECRET_**** on [HOST]');
    expect(masker.mask('on [HOST]')).toBe('on [HOST]');
    expect(['(?=a)b', 'a*', '(', 'a+'].map((pattern) => checkRegex(pattern) !== undefined)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  const labels = ['password=', 'token: ', 'Bearer ', '--token ', 'a://u:', 'api_key=', 'Cookie: ', armour('BEGIN')];
  const values = ['x1y2', '****', '$(', `sk-${body(48)}`, jwt, key('\n')];
  const pieces = [...labels, ...values, ...'@ \n"\'\\;),='.split('')];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));

  it('is idempotent', () => {
    fc.assert(
      fc.property(texts, (text) => maskText(maskText(text)) === maskText(text)),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('keeps JSON text valid', () => {
    fc.assert(
      fc.property(texts, texts, (a, b) => {
        expect(JSON.parse(maskText(JSON.stringify({ a, b: [b] })))).toEqual({
          a: expect.any(String),
          b: [expect.any(String)],
        });
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('masking a stream', () => {
  async function through(text: string, size: number) {
    const output = [];
    for await (const piece of maskablePieces(text.match(new RegExp(`[^]{1,${size}}`, 'g'))))
      output.push(maskText(piece));
    return output;
  }

  it.each([1, 7, 64])('gives the same in chunks of %i', async (size) => {
    const text = `a sk-${body(48)}\r\n${key('\n')}\n${key('\n')} password=abc\nBearer ${jwt}`;
    expect((await through(text, size)).join('')).toBe(maskText(text));
  });

  it('lets a finished line go at once', async () => {
    expect(await through('token=abc\ntoken=def', 12)).toEqual(['token=****\n', 'token=****']);
  });

  it('cuts an endless line between its secrets', async () => {
    const text = `--password hunter2x sk-${body(48)} `.repeat(8000);
    const output = await through(text, 9973);
    expect(output.length).toBeGreaterThan(3);
    expect(output.join('') === maskText(text)).toBe(true);
  });
});
