/** A hook exits as soon as it has answered, so another process fetches its bundle and uploads its spool. */
import { spawn } from 'node:child_process';
import type { OfflineOptions } from '#client/node';

/** Unlike a pipe, it needs nothing more of a parent that is exiting. Unlike an argument, other users cannot read it. */
export const termsVariable = 'GATEHOUSE_SYNC_TERMS';

export const syncDetached: OfflineOptions['syncElsewhere'] = (terms) => {
  const child = spawn(process.execPath, [...process.execArgv, process.argv[1] ?? '', 'offline', 'keep-syncing'], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    env: { ...process.env, [termsVariable]: JSON.stringify(terms) },
  });
  child.on('error', () => undefined).unref();
  return child.pid;
};
