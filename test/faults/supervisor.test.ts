/** The supervisor of `serve --processes` with real children, and a clock that spares the minute's wait. */
import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Supervisor } from '../../libs/platform/processes/supervisor.js';
import { eventually } from '../support/programs.js';

test('no child listens before all are ready, and only one that hangs for a minute is replaced', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const said: string[] = [];
  cluster.on('message', (_, { type }) => type !== 'pong' && said.push(type));
  const program = new URL('supervised-child.mjs', import.meta.url);
  const supervisor = new Supervisor({ program, args: [], processes: 2, port: 1, logLevel: 'silent' });
  await supervisor.start();
  const [hung, healthy] = Object.values(cluster.workers!) as [Worker, Worker];
  onTestFinished(async () => {
    hung.process.kill('SIGKILL');
    await supervisor.stop('SIGTERM');
    vi.useRealTimers();
  });
  expect(said.splice(0)).toEqual(['ready', 'ready', 'listening', 'listening']);

  hung.process.kill('SIGSTOP');
  for (let seconds = 0; seconds <= 60; seconds += 5) {
    expect(hung.isDead()).toBe(false);
    vi.advanceTimersByTime(5000);
    await once(healthy, 'message');
  }
  await eventually(() => said.includes('listening'));
  expect([hung.process.signalCode, healthy.isDead(), said]).toEqual(['SIGKILL', false, ['ready', 'listening']]);
});
