#!/usr/bin/env node
/** The `gatehouse` program. */
import { main } from './main.js';

await main(process.argv);
