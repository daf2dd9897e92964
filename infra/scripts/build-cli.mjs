/** Bundles the launcher, the commands that must start quickly, and the whole program. */
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { hosts } from '#hosts';
import './build-program.mjs';
import { stageOutage } from './stage-outage.mjs';
import { root, writeBundles } from './tools.mjs';

/** Without this, whatever imports one name from an index would also load the rest, and zod with it. */
const pureLibraries = {
  name: 'pure-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[#.]/ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      // jsonc-parser does not say that it is pure, and its formatter builds tables as it loads.
      const isForeign = importer.includes('node_modules', root.length) && !importer.includes('jsonc-parser');
      if (pluginData || isForeign || kind === 'entry-point') return undefined;
      return { ...(await bundler.resolve(path, { importer, kind, resolveDir, pluginData: true })), sideEffects: false };
    });
  },
};

/** These load only when the named export is first used. Few runs start a program, and few policies hold a regex or a condition. */
const lazyExports = { 'node:child_process': 'spawn', re2js: 'RE2JS', '@marcbachmann/cel-js': 'Environment' };
const seldomUsed = {
  name: 'seldom-used',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(?:${Object.keys(lazyExports).join('|')})$`) }, ({ path, namespace }) =>
      namespace === 'lazy' ? { path, external: true } : { path, namespace: 'lazy' },
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `module.exports = { get ${lazyExports[path]}() { return require('${path}').${lazyExports[path]}; } };`,
    }));
  },
};

/**
 * Modules that only some calls `import()`, by their bundle: all of a bundle's bytecode is read at its start. A bundle has its own
 * copy of whatever it imports, so neither `instanceof` nor a module's state carries over from its caller.
 */
const onDemand = {
  engine: ['libs/hosts/gather/for-command.ts', 'libs/client/offline/offline-answers.ts'],
  write: ['libs/hosts/gather/for-write.ts'],
  proxy: ['libs/client/network/proxied.ts'],
  sync: ['libs/client/offline/offline-sync.ts'],
};
const bundleOf = (file) =>
  Object.keys(onDemand).find((name) => onDemand[name].some((source) => join(root, source) === file));
const loadedOnDemand = {
  name: 'loaded-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const bundle = bundleOf(resolve(resolveDir, path.replace(/js$/, 'ts')));
      return bundle && { path: bundle, namespace: 'bundle' };
    });
    bundler.onLoad({ filter: /./, namespace: 'bundle' }, ({ path }) => ({
      contents: `module.exports = runBundle('${path}.js');`,
    }));
    bundler.onResolve({ filter: /^on-demand:/ }, ({ path }) => ({ path: path.split(':')[1], namespace: 'entry' }));
    bundler.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: onDemand[path].map((source) => `export * from './${source}';`).join('\n'),
      resolveDir: root,
    }));
  },
};

/** The hook makes its own requests, so it need not load zod to check them offline. */
const uncheckedRequests = {
  name: 'unchecked-requests',
  setup: (bundler) =>
    bundler.onLoad({ filter: /check-request\.ts$/ }, () => ({
      contents: 'export const checkRequest = (_, body) => body;',
    })),
};

const wholeProgram = {
  name: 'whole-program',
  setup: (bundler) => bundler.onResolve({ filter: /\/bin\.js$/ }, () => ({ path: './program/bin.js', external: true })),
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

const denyTemplates = hosts.map(({ name, beforeCall }) => [name, beforeCall.replies.deny('REASON')]);

await build({
  ...options,
  entryPoints: ['apps/cli/bundles/launcher.ts'],
  outfile: 'dist/gatehouse.cjs',
  minify: true,
  define: { DENY_TEMPLATES: JSON.stringify(Object.fromEntries(denyTemplates)) },
  plugins: [wholeProgram, pureLibraries],
});
chmodSync(join(root, 'dist/gatehouse.cjs'), 0o755);
const { metafile, outputFiles } = await build({
  ...options,
  entryPoints: [
    ...['hook', 'end-call', 'keep-syncing', 'approvals-test'].map((name) => `apps/cli/bundles/${name}.ts`),
    ...Object.keys(onDemand).map((name) => ({ in: `on-demand:${name}`, out: name })),
  ],
  entryNames: '[name]',
  outdir: 'dist/bundles',
  // The ES module builds, whose unused parts can be dropped.
  alias: {
    yaml: './node_modules/yaml/browser/index.js',
    'jsonc-parser': './node_modules/jsonc-parser/lib/esm/main.js',
  },
  banner: { js: '(function (require, module, runBundle) {' },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
  minify: true,
  metafile: true,
  write: false,
  plugins: [seldomUsed, loadedOnDemand, uncheckedRequests, pureLibraries],
});
writeBundles(join(root, 'dist/bundles'), outputFiles);
for (const [bundle, { inputs }] of Object.entries(metafile.outputs)) {
  const heavy = Object.keys(inputs).find(
    (input) => /node_modules\/(?:zod|@nestjs)\//.test(input) && inputs[input].bytesInOutput > 0,
  );
  if (heavy)
    console.error(
      `Warning: ${bundle} holds ${heavy}, which slows its start. Import only types from the schemas' files.`,
    );
}

const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-build-'));
writeFileSync(join(scratch, 'package.json'), '{ "scripts": { "test": "node a.js && sh a.sh" } }');
writeFileSync(join(scratch, 'a.sh'), 'for name in a b; do echo "$name" > out.txt; done');

/** Bytecode is kept only for functions that have run, so each bundle is given typical work. Each run adds to the last. */
function warmUp(bundle, args, input, variables) {
  const script = join(root, 'infra/scripts/warm-up.mjs');
  const env = { XDG_CONFIG_HOME: scratch, ...variables };
  spawnSync(process.execPath, [script, join(root, 'dist/bundles', bundle), ...args], { env, input });
}
const duringOutage = await stageOutage(join(scratch, 'gatehouse/offline'));
for (const [host, tool_name, tool_input] of [
  ['codex', 'Bash', { command: 'ls' }],
  ['hermes', 'terminal', { command: 'ls' }],
  ['claude', 'Write', { file_path: 'a.txt', content: 'a' }],
  ['claude', 'Edit', { file_path: 'a.sh', old_string: 'a', new_string: 'b' }],
  [
    'claude',
    'Bash',
    { command: 'mkdir -p b && npm test | tail -5; python3 -m pytest; git checkout -- a; rm -rf dist/*' },
  ],
]) {
  const payload = JSON.stringify({ session_id: 'warm-up', cwd: scratch, tool_name, tool_input });
  warmUp('hook.js', ['hook', host], payload);
  warmUp('end-call.js', ['hook', 'end-call', host], payload);
  if (host === 'claude') warmUp('hook.js', ['hook', host], payload, duringOutage);
}
// The warm-up's server is on loopback, so this proxy is never called.
const listing = JSON.stringify({ cwd: scratch, tool_name: 'Bash', tool_input: { command: 'ls' } });
warmUp('hook.js', ['hook', 'claude'], listing, { HTTPS_PROXY: 'proxy.invalid', NO_PROXY: '.invalid' });
warmUp('approvals-test.js', [
  'approvals',
  'test',
  '--policy',
  join(root, 'infra/scripts/warm-up.yaml'),
  '--',
  'cd app && git status | grep -c "$NAME" > out.txt; rm -r ./old',
]);
rmSync(scratch, { recursive: true });
