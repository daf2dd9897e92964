/** `npm run bench -- [SCENARIO…] [--commands FILE] [--seconds N]`, where FILE is JSON Lines of `{"command": …}`. */
import { parseArgs } from 'node:util';
import * as largeTenant from './large-tenant.js';
import { outcomes } from './outcomes.js';
import { readMix, withServer, type Rig } from './rig.js';
import * as all from './scenarios.js';
import { workloads } from './workloads.js';

const scenarios: Record<string, (rig: Rig) => Promise<void>> = { ...all, ...largeTenant, outcomes, workloads };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commands: { type: 'string' }, seconds: { type: 'string', default: '3' } },
});
const names = positionals.length > 0 ? positionals : ['speed'];
const unknown = names.find((name) => !(name in scenarios));
if (unknown) throw new Error(`There is no scenario "${unknown}". There are: ${Object.keys(scenarios).join(', ')}.`);

const mix = readMix(values.commands);
for (const name of names)
  await withServer((server) => scenarios[name]({ server, mix, seconds: Number(values.seconds) }));
