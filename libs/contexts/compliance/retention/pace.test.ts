import { expect, test } from 'vitest';
import { firstTurn, nextTurn } from './pace.js';

function settle(cost, turn = firstTurn) {
  for (let turns = 0; turns < 20; turns++) turn = nextTurn(turn, cost(turn.events));
  return turn;
}

test.each([0.05, 0.3, 0.6])('at %d ms an event a turn settles near 40 ms, with twice that between turns', (each) => {
  const cost = (events) => 5 + each * events;
  for (const start of [firstTurn, settle(() => 0)]) {
    const { events, pause } = settle(cost, start);
    expect(cost(events)).toBeCloseTo(40, -0.5);
    expect(pause).toBeCloseTo(80, -0.5);
  }
});

test('turns stay bounded on a very quick database, and make headway on a very slow one', () => {
  expect(settle(() => 0).events).toBe(1000);
  expect(settle(() => 500)).toEqual({ events: 50, pause: 1000 });
});
