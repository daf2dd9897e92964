/** The replay reads the events that the contexts declare, at the versions that they declare. */
import { expect, it } from 'vitest';
import { declaredEvents } from '#platform';
import '#service';
import { readableVersion, readers } from './schemas.js';

it('reads only declared types, each at its current version', () => {
  const declared = declaredEvents().filter(({ type }) => readers.has(type));
  expect(Object.fromEntries(declared.map(({ type, version }) => [type, version]))).toEqual(
    Object.fromEntries([...readers.keys()].map((type) => [type, readableVersion])),
  );
});
