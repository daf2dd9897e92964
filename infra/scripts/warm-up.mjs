/** `warm-up.mjs BUNDLE ARGUMENT…`: runs a bundle as the launcher would, then saves the bytecode that V8 made for it. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { bytecodePath, runBundle, scriptsRun } from '../../dist/apps/cli/bundles/run-bundle.js';

const [bundle] = process.argv.splice(2, 1);
// A hook gets to most of its code only if it has an answer.
if (process.argv[2] === 'hook' && !process.env.GATEHOUSE_URL) {
  const server = createServer((_, response) => response.end('{"verdict": "allow"}')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  Object.assign(process.env, { GATEHOUSE_URL: `http://127.0.0.1:${server.address().port}`, GATEHOUSE_KEY: 'none' });
}
runBundle(bundle, createRequire(bundle));
process.on('exit', () => {
  for (const [path, script] of scriptsRun) writeFileSync(bytecodePath(path), script.createCachedData());
});
