/** The events that the contexts declare, against what each release stored. */
import { describe, expect, test } from 'vitest';
import { declaredEvents, parseEvent } from '#platform';
import '#service';
import { releases } from './support/releases/releases.js';

const versions = Object.fromEntries(declaredEvents().map(({ type, version }) => [type, version]));

/** A row of the dump: its `seq`, version and type, and after the stream and the actor its data. */
const dumpedEvent =
  /^INSERT INTO public\.events VALUES \('[^']*', (\d+), '[^']*', '[^']*', (\d+), '([^']*)', (?:NULL|'[^']*'), '(?:[^']|'')*', (?:NULL|'((?:[^']|'')*)')/gm;

describe.each(releases)('what $version stored', (release) => {
  const dump = release.text('store.sql');
  const stored = [...dump.matchAll(dumpedEvent)].map(([, seq, version, type, data = 'null']) => ({
    seq: Number(seq),
    version: Number(version),
    type,
    data: JSON.parse(data.replaceAll("''", "'")),
  }));

  test('every type is still declared', () => {
    expect(Object.keys(versions)).toEqual(expect.arrayContaining(release.json('release.json').event_types));
  });

  test('every event parses, and one of the current version loses nothing', () => {
    expect(stored).toHaveLength(dump.split('INSERT INTO public.events ').length - 1);
    for (const event of stored) {
      const { data } = parseEvent(event);
      if (event.version === versions[event.type]) expect(data, `${event.seq} ${event.type}`).toEqual(event.data);
    }
  });
});

describe('backtest.ended, version 1', () => {
  const counts = { unchanged: 0, loosened: 0, tightened: 5, indeterminate: 1 };
  const flip = { effect: 'tightened', before: 'allow', after: 'deny', rule: null, count: 5, example_seqs: [3, 4] };
  const upcast = (data) =>
    parseEvent({ type: 'backtest.ended', version: 1, data: { backtest_id: 'b', fleet: null, ...data } }).data;

  test('lists its examples, and has no causes', () => {
    const { tally } = upcast({ tally: { ...counts, flips: [flip] } });
    expect(tally).toEqual({ ...counts, causes: {}, flips: [{ ...flip, seqs: [3, 4] }] });
  });

  test('keeps its list and its causes where it has them', () => {
    const tally = { ...counts, causes: { masked: 1 }, flips: [{ ...flip, seqs: [3, 4, 5] }] };
    expect(upcast({ tally }).tally).toEqual(tally);
  });

  test('may have failed', () => {
    expect(upcast({ error: 'It failed.' })).toEqual({ backtest_id: 'b', fleet: null, error: 'It failed.' });
  });
});

test('the types whose data SQL reads are at the versions that it knows', () => {
  const advice =
    'SQL sees data as it is stored. Make the migrations’ functions, and each `fromEvents` and `where`, read both versions.';
  expect(versions, advice).toMatchObject({
    'approval.opened': 1,
    'approval.settled': 1,
    'decision.made': 1,
    'discrepancy.found': 1,
    'erasure.recorded': 1,
    'fleet.frozen': 1,
    'grant.used': 1,
    'outcome.reported': 1,
    'policy.published': 1,
  });
});
