/** `gatehouse sinks`. */
import type { Command } from 'commander';
import { visibleLine, type Sink } from '#contract';
import { connect } from '../../connection.js';
import { present, presentList } from '../../output.js';
import { registerAdd, registerUpdate } from './configure.js';
import { columns, sinkText } from './lines.js';

export function register(sinks: Command): void {
  registerAdd(sinks);
  sinks
    .command('list', { isDefault: true })
    .description('list the sinks, with their lag and last error')
    .action(async () => {
      presentList(sinks, (await connect().sinks.list()).items, columns, 'The log is streamed nowhere.');
    });
  sinks
    .command('show <id>')
    .description("show a sink's settings and state")
    .action(async (id: string) => present(sinks, await connect().sinks.get(id), sinkText));
  registerUpdate(sinks);
  sinks
    .command('test <id>')
    .description('try its address and tokens; exits 1 if the test is not delivered')
    .action(async (id: string) => {
      const test = await connect().sinks.test(id);
      present(sinks, test, ({ error }) => (error === null ? 'The receiver took the test.' : visibleLine(error)));
      if (!test.delivered) process.exitCode = 1;
    });

  const action = (name: string, description: string, run: (id: string) => Promise<Sink>, done: string) =>
    sinks
      .command(`${name} <id>`)
      .description(description)
      .action(async (id: string) =>
        present(sinks, await run(id), ({ delivered_seq }) => `${done} Its next event is ${delivered_seq + 1}.`),
      );
  const setPaused = (paused: boolean) => (id: string) => connect().sinks.update(id, { paused });
  action('retry', 'try a failing sink again now', (id) => connect().sinks.retry(id), 'It is tried again now.');
  action('pause', 'stop sending, and keep the cursor', setPaused(true), 'Paused.');
  action('resume', 'go on from the cursor', setPaused(false), 'Resumed.');

  sinks
    .command('remove <id>')
    .description('remove a sink, with its cursor and its tokens')
    .action(async (id: string) => {
      await connect().sinks.remove(id);
      present(sinks, { id, removed: true }, () => `Removed ${id}.`);
    });
}
