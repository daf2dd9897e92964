import { expect, test } from 'vitest';
import { addressesOf } from './addresses.js';

test('each host of a list gets the user, the database and the options', () => {
  expect(addressesOf('postgresql://u:p,w@d@one:1,[::1]:2,three/db?target_session_attrs=read-write&x=a,b@c')).toEqual(
    ['one:1', '[::1]:2', 'three'].map(
      (host) => `postgresql://u:p,w@d@${host}/db?target_session_attrs=read-write&x=a,b@c`,
    ),
  );
});

test.each(['postgres://db', 'postgres://u:a,b@db:5432/x', 'postgres:///x?host=/run/postgresql', 'postgres://u@/x'])(
  '%s is one address',
  (url) => expect(addressesOf(url)).toEqual([url]),
);

test.each([
  ['postgres://one,/db', 'host 2 of the list'],
  ['postgres://one:port,two/db', 'host 1 of the list'],
  ['postgres://one,two/db?target_session_attrs=standby', 'cannot be "standby"'],
])('%s is refused', (url, reason) => expect(() => addressesOf(url)).toThrow(reason));
