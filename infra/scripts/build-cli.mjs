/** Bundles the launcher and the commands that must start quickly. */
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './tools.mjs';

/** Without this, whatever imports one name from an index would also load the rest, and zod with it. */
const pureLibraries = {
  name: 'pure-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[#.]/ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      if (pluginData || importer.includes('node_modules', root.length) || kind === 'entry-point') return undefined;
      return { ...(await bundler.resolve(path, { importer, kind, resolveDir, pluginData: true })), sideEffects: false };
    });
  },
};

const wholeProgram = {
  name: 'whole-program',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/bin\.js$/ }, () => ({ path: './apps/cli/bin.js', external: true })),
};

const options = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  conditions: ['gatehouse-source'],
  logLevel: 'warning',
};

rmSync(join(root, 'dist/quick'), { recursive: true, force: true });
await build({
  ...options,
  entryPoints: ['apps/cli/quick/launcher.ts'],
  outfile: 'dist/gatehouse.cjs',
  plugins: [wholeProgram],
});
chmodSync(join(root, 'dist/gatehouse.cjs'), 0o755);
const { metafile } = await build({
  ...options,
  entryPoints: ['apps/cli/quick/hook.ts', 'apps/cli/quick/approvals-test.ts'],
  outdir: 'dist/quick',
  outExtension: { '.js': '.cjs' },
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  metafile: true,
  plugins: [pureLibraries],
});
for (const [bundle, { inputs }] of Object.entries(metafile.outputs)) {
  const heavy = Object.keys(inputs).find(
    (input) => /node_modules\/(?:zod|@nestjs)\//.test(input) && inputs[input].bytesInOutput > 0,
  );
  if (heavy)
    console.error(
      `Warning: ${bundle} holds ${heavy}, which slows its start. Import only types from the schemas' files.`,
    );
}

/** Bytecode is kept only for functions that have run, so each bundle is given some typical work, with no server. */
function warmUp(bundle, args, input) {
  const script = join(root, 'infra/scripts/warm-up.mjs');
  const env = { XDG_CONFIG_HOME: join(root, 'dist/quick') };
  spawnSync(process.execPath, [script, join(root, 'dist/quick', bundle), ...args], { env, input });
}
warmUp('hook.cjs', ['hook', 'claude'], JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' } }));
warmUp('approvals-test.cjs', [
  'approvals',
  'test',
  '--policy',
  join(root, 'infra/scripts/warm-up.yaml'),
  '--',
  'cd app && git status | grep -c "$NAME" > out.txt; rm -r ./old',
]);

if (!process.argv.includes('--if-stale')) await import('./build-types.mjs');
