/** Follows calls of shell functions, and tells a recursion that ends from a fork bomb. */
import { literal } from '../invocation.js';
import type { Span } from './script-text.js';
import type { Frame, ShellProcess } from './shell-process.js';
import { Slot, type Definition } from './state.js';
import { summaryOf } from './summary.js';
import type { Alternatives } from './values.js';

/** A retry passes its own arguments on, and so does nothing new. */
const sameWords = (a: Frame['args'], b: Frame['args']): boolean =>
  !!a?.length && a.length === b?.length && a.every(({ text }, at) => text === b[at]?.text);

/** `lists` holds each list of arguments that the call may have. */
export function callFunction(definition: Definition, lists: Alternatives, site: Span, shell: ShellProcess): void {
  const run = () => enter(definition, lists, site, shell);
  if (!shell.analyser.budget.merging || shell.frames.some((frame) => frame.definition === definition)) return run();
  summaryOf(definition).follow(lists, shell, run);
}

function enter(definition: Definition, lists: Alternatives, site: Span, shell: ShellProcess): void {
  const args = lists.length === 1 ? lists[0] : undefined;
  const { conditions, concurrency, frames, loops, analyser } = shell;
  const { scope } = shell.state;
  const { node, script } = definition;
  const text = script.slice(node);
  const [running, again] = frames.filter((frame) => frame.definition === definition);
  if (running && concurrency > running.concurrency && conditions === running.conditions) {
    const call = shell.invocation(site, [literal(node.name.value)], {});
    const reason = `The function ${node.name.value} starts copies of itself without end, until the machine locks up.`;
    return analyser.reportFor({ ...call, text }).danger('hardline.fork-bomb', reason);
  }
  if (again || (running && sameWords(running.args, args)) || analyser.budget.repeats(definition)) return;
  definition.called = true;
  const frame: Frame = { definition, args, conditions, concurrency, restore: [] };
  frames.push(frame);
  shell.keepLocal(Slot.positional);
  // One call with unknown arguments stands for every level of a recursion.
  scope.replace(Slot.positional, running ? [undefined] : lists);
  const run = () => shell.within(script, () => analyser.nested(() => shell.runNode(node.body, shell)));
  analyser.spend(text.length >> 2);
  shell.loops = 0;
  if (text.includes('return')) scope.maybe(run);
  else run();
  shell.loops = loops;
  for (const restore of frame.restore.reverse()) restore();
  frames.pop();
}

/** The shell may outlive the command, so a function that nothing has called is judged as well. */
export function readUncalledFunctions(shell: ShellProcess): void {
  for (const definition of shell.state.definitions) {
    if (definition.called) continue;
    const { node, script } = definition;
    if (script === shell.root) shell.analyser.budget.startStatement(node.end - node.pos);
    shell.state.scope.isolated(() => {
      shell.state.define(definition);
      shell.within(script, () => shell.attempt(node, () => callFunction(definition, [undefined], node, shell)));
    });
  }
}
