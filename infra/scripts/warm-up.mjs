/** `warm-up.mjs BUNDLE ARGUMENT…`: runs a bundle as the launcher would, then saves the bytecode that V8 made for it. */
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bytecodePath, runBundle } from '../../dist/apps/cli/quick/bundles.js';

const [bundle] = process.argv.splice(2, 1);
const script = runBundle(bundle, createRequire(bundle));
process.on('exit', () => writeFileSync(bytecodePath(bundle), script.createCachedData()));
