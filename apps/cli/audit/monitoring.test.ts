import { expect, test } from 'vitest';
import type { Monitoring } from '#contract';
import { monitoringText } from './monitoring.js';

const rule = { id: 'rule.a', source: 'fleet:web', monitored_by: 'mode', agents: [], agent_count: 0, examples: [] };

test.each([
  [[], false],
  [['org'], true],
  [['fleet:web'], true],
  [['fleet:ci'], false],
])('with the layers %j monitored, it warns that enforcing one rule is not enough: %s', (layers, warns) => {
  const report = {
    decisions: 0,
    erased: {},
    layers,
    ruleset_layers: [],
    rules: [rule],
    rule_count: 1,
  } as unknown as Monitoring;
  expect(monitoringText(report).includes('Even then it stops nothing')).toBe(warns);
});
