/** The commands that load the server's code, which the agent package leaves out. */
import { entry } from './index.js';

export const serverCommands = {
  serve: entry('run the API, the console and the workers', () => import('./serve.js')),
  worker: entry('run the workers alone', () => import('./worker.js')),
  migrate: entry(
    "bring the database's schema up to date, or move an embedded store into it",
    () => import('./migrate.js'),
  ),
  demo: entry('start a throwaway instance with a made-up fleet at work', () => import('./demo/index.js')),
};
