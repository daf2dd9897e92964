#!/usr/bin/env node
/** The whole `gatehouse` program. bundles/launcher.ts stands before it, for the commands that must start quickly. */
import { commands } from './commands/index.js';
import { serverCommands } from './commands/server.js';
import { main } from './main.js';

await main(process.argv, { ...serverCommands, ...commands });
