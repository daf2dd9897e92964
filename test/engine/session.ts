/** Judges one session's actions in order, as `gatehouse eval` does. */
import { decide, remember } from '#engine';
import { compilePolicy } from '../../libs/policy/standalone.js';

const builtin = compilePolicy('ruleset: 2');

export function sessionOf({ policy = builtin, cwd = '/srv/app', context, memory = [] } = {}) {
  const ask = (step) => {
    const action = typeof step === 'string' ? { kind: 'command', command: step, cwd } : step;
    const outcome = decide(policy, { action, context }, { memory });
    if (outcome.verdict !== 'ask') memory = remember(memory, outcome.notes);
    return outcome;
  };
  return { ask, last: (steps) => steps.map(ask).at(-1), memory: () => memory };
}
