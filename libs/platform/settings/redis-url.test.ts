import { expect, test } from 'vitest';
import { RedisUrl } from './redis-url.js';

test.each([
  ['rediss://:a,b@[::1]:6380/2?family=6', { mode: 'standalone', href: 'rediss://:a,b@[::1]:6380/2?family=6' }],
  [
    'redis+sentinel://one,two:5000,[fd00::1],[::1]:5001/main',
    {
      mode: 'sentinel',
      name: 'main',
      db: 0,
      tls: false,
      addresses: [
        { host: 'one', port: 26_379 },
        { host: 'two', port: 5000 },
        { host: 'fd00::1', port: 26_379 },
        { host: '::1', port: 5001 },
      ],
    },
  ],
  [
    'rediss+sentinel://app:p%2Fa:s@s@one/main/3?sentinel_username=watch&sentinel_password=a+b=%26@',
    {
      tls: true,
      db: 3,
      credentials: { username: 'app', password: 'p/a:s@s' },
      sentinelCredentials: { username: 'watch', password: 'a+b=&@' },
    },
  ],
  ['redis+sentinel://app:pass@one/main/', { db: 0, sentinelCredentials: { username: undefined, password: 'pass' } }],
  [
    'rediss+cluster://:pass@one,10.0.0.2:7000/0',
    {
      mode: 'cluster',
      tls: true,
      credentials: { username: undefined, password: 'pass' },
      addresses: [
        { host: 'one', port: 6379 },
        { host: '10.0.0.2', port: 7000 },
      ],
    },
  ],
])('%s is read', (text, url) => {
  expect(RedisUrl.parse(text)).toMatchObject(url);
});

test.each([
  ['http://:hunter2@one', 'expected redis://HOST:PORT, redis+sentinel://'],
  ['redis://:hunter2@one,two', 'or redis+cluster://HOST:PORT,HOST:PORT'],
  ['redis://:hunter2@one:1,two:2', 'or redis+cluster://HOST:PORT,HOST:PORT'],
  ['redis+sentinel://:hunter2@one', "expected the master's name"],
  ['redis+sentinel://:hunter2@one/main/first', 'at most a database number'],
  ['redis+sentinel://:hunter2@one,,two/main', 'address 2 is not HOST'],
  ['redis+sentinel://one/main?password=hunter2', 'the only options are'],
  ['redis+sentinel://one/main?sentinel_password=a&hunter2', 'the only options are'],
  ['redis+sentinel://app:12/hunter2@one', 'In a password, write /'],
  ['redis+sentinel://:hunter2?@one/main', 'In a password, write /'],
  ['redis+sentinel://:hunter2#@one/main', 'In a password, write /'],
  ['redis+cluster://:hunter2%@one', 'a % that begins no escape'],
  ['redis+cluster://:hunter2@one:70000', 'address 1 is not HOST'],
  ['redis+cluster://:hunter2@[one]', 'address 1 is not HOST'],
  ['redis+cluster://:hunter2@one/1', 'a Cluster has no name, database number or options'],
])('%s is refused without its password', (text, reason) => {
  const message = RedisUrl.safeParse(text).error?.issues[0]?.message;
  expect(message).toContain(reason);
  expect(message).not.toContain('hunter2');
});
