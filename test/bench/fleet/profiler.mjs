/** Loaded into a server. SIGUSR2 starts a CPU profile and then writes it, so that it holds none of the set-up. */
import { renameSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

function start() {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.start');
  process.once('SIGUSR2', () =>
    session.post('Profiler.stop', (error, { profile }) => {
      if (error) throw error;
      const name = process.argv.includes('worker') ? 'worker' : 'api';
      const file = join(process.env.BENCH_PROFILES, `${name}-${process.pid}.cpuprofile`);
      writeFileSync(`${file}.new`, JSON.stringify(profile));
      renameSync(`${file}.new`, file);
    }),
  );
}

if (isMainThread) process.once('SIGUSR2', start);
