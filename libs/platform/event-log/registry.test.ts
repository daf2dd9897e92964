import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { DecisionRequest } from '#contract';
import { defineEvent, parseEvent } from './registry.js';

const stored = (type, version, data) => ({ seq: 7, id: 'id', at: '2026-01-01T00:00:00.000Z', type, version, data });

const renamed = defineEvent('user.renamed', z.object({ names: z.array(z.string()), by: z.string() }), {
  version: 3,
  upcasters: {
    1: z.object({ name: z.string() }).transform(({ name }) => ({ names: [name] })),
    2: z.object({ names: z.array(z.string()) }).transform((data) => ({ ...data, by: 'nobody' })),
  },
});
const asked = defineEvent('user.asked', DecisionRequest, { erasable: true });

describe('versions', () => {
  test('a new event has the current one', () => {
    expect(renamed({ names: [], by: 'me' }).version).toBe(3);
  });

  test.each([
    [1, { name: 'Ada' }, 'nobody'],
    [2, { names: ['Ada'] }, 'nobody'],
    [3, { names: ['Ada'], by: 'me' }, 'me'],
  ])('version %i is read as the current one', (version, data, by) => {
    expect(parseEvent(stored(renamed.type, version, data)).data).toEqual({ names: ['Ada'], by });
  });

  test('one cannot be raised without its upcaster', () => {
    expect(() => defineEvent('user.left', z.object({}), { version: 2 })).toThrow('add an upcaster from 1');
    const upcasters = { 1: z.object({}) };
    expect(() => defineEvent('user.left', z.object({}), { version: 3, upcasters })).toThrow('add an upcaster from 2');
  });

  test('a newer one is refused', () => {
    expect(() => parseEvent(stored(renamed.type, 4, { names: [], by: 'me' }))).toThrow(
      'Event 7 (user.renamed, version 4) cannot be read: this Gatehouse knows versions up to 3.',
    );
  });
});

describe('stored data', () => {
  test('that does not fit is refused, with the event and the field', () => {
    expect(() => parseEvent(stored(renamed.type, 1, { name: 5 }))).toThrow(
      /^Event 7 \(user.renamed, version 1\) cannot be read.*at name$/s,
    );
    expect(() => parseEvent(stored(asked.type, 1, { action: { kind: 'url' } }))).toThrow('at action.url');
  });

  test.each([
    { agent: 'a'.repeat(300), action: { kind: 'file', operation: 'read', path: '', mode: 'rwx' } },
    { action: { kind: 'container', image: 'i', mounts: [{ source: '' }], flags: Array(300).fill('-t') } },
    { action: { kind: 'tool', server: '', name: '', arguments: { deep: [{ any: null }] } } },
  ])('is not held to the limits of a request: $action.kind', (request) => {
    expect(DecisionRequest.safeParse(request).success).toBe(false);
    expect(parseEvent(stored(asked.type, 1, request)).data).toEqual(request);
  });

  test('may have fields that a newer replica added, which are passed over', () => {
    const action = { kind: 'command', command: 'ls' };
    const data = { action: { ...action, newer: 1 }, newer: 2 };
    expect(parseEvent(stored(asked.type, 1, data)).data).toEqual({ action });
  });

  test('may be missing only if its type can be erased', () => {
    expect(asked.is(parseEvent(stored(asked.type, 1, null)))).toBe(false);
    expect(() => asked.parse(stored(asked.type, 1, null))).toThrow('missing or erased');
    expect(() => parseEvent(stored(renamed.type, 3, null))).toThrow('Event 7 (user.renamed, version 3)');
  });
});

test('a type that a newer replica added is passed over', () => {
  expect(renamed.is(parseEvent(stored('user.promoted', 5, {})))).toBe(false);
});

test('a type is declared once', () => {
  expect(() => defineEvent(renamed.type, z.object({}))).toThrow('declared twice');
});
