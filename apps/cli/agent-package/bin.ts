/** The agent package's `gatehouse` program, which its build puts in the place of ../bin.ts. */
import { commands, entry } from '../commands/index.js';
import type { serverCommands } from '../commands/server.js';
import { main } from '../main.js';
import { leftOut } from './left-out.js';

const absent = (name: string) =>
  entry('only in the package "gatehouse"', () => Promise.reject(leftOut(`gatehouse ${name}`)));

const absentCommands = {
  serve: absent('serve'),
  worker: absent('worker'),
  migrate: absent('migrate'),
  demo: absent('demo'),
} satisfies typeof serverCommands;

await main(process.argv, { ...commands, ...absentCommands });
