/** The agent package's JavaScript. Each function returns the files that it took code from. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join, relative, sep } from 'node:path';
import { build, transform } from 'esbuild';
import { sourcesOf } from '../notices.mjs';
import { root } from '../tools.mjs';
import { exportedFiles, packageNameOf, peers, whole } from './manifest.mjs';

const options = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  // The ES module builds, whose unused parts can be dropped.
  mainFields: ['module', 'main'],
  target: 'node20',
  minify: true,
  keepNames: true,
  // Node prints the line that an uncaught error came from.
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
};

/** Code that finds a file from `import.meta.url` gets the address that it has in the whole package, whichever chunk it is in. */
const originalUrls = {
  name: 'original-urls',
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, async ({ path }) => {
      const original = relative(root, path).replaceAll(sep, '/');
      const text = original.startsWith('dist/') ? readFileSync(path, 'utf8') : '';
      if (!text.includes('import.meta.url')) return undefined;
      const { code } = await transform(text, { define: { 'import.meta.url': 'originalUrl' } });
      const url = `new URL('${original}', import.meta.resolve('gatehouse-agent/package.json')).href`;
      return { contents: `const originalUrl = ${url};\n${code}` };
    });
  },
};

/** An ES module has no `require` for the CommonJS libraries in it, and a banner that made one would keep the client out of browsers. */
const requiredBuiltins = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === 'require-call' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

/** `z` holds zod's messages in every language, of which only the default is used. */
const englishOnly = {
  name: 'english-only',
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

const withoutServer = {
  name: 'without-server',
  setup(bundler) {
    bundler.onResolve({ filter: /^#suggestions$/ }, () => ({
      path: join(root, 'dist/apps/cli/agent-package/suggestions.js'),
    }));
    bundler.onResolve({ filter: /^(?:@nestjs\/|#platform$)/ }, ({ path }) => ({
      errors: [{ text: `${path} is the server's, and the agent package cannot hold it. See commands/server.ts.` }],
    }));
  },
};

/** The program and the exports, split into chunks, so that all share one instance of each module and load only what they use. */
export async function addModules(folder) {
  const result = await build({
    ...options,
    entryPoints: [
      { in: 'dist/apps/cli/agent-package/bin.js', out: 'dist/program/bin' },
      ...exportedFiles('.js').map((path) => ({ in: path, out: path.replace(/\.js$/, '') })),
    ],
    outdir: folder,
    format: 'esm',
    splitting: true,
    chunkNames: 'dist/chunks/[name]-[hash]',
    external: peers,
    plugins: [originalUrls, requiredBuiltins, englishOnly, withoutServer],
  });
  return sourcesOf(result);
}

/** No hook uses the dry run's bundle, which would be a third of the package. The whole program answers in its place. */
const dryRun = 'approvals-test.js';

/** The launcher and its bundles as they are, and the libraries that those load on demand. */
export async function addBundles(folder) {
  const bundles = join(folder, 'dist/bundles');
  cpSync(join(root, whole.bin.gatehouse), join(folder, whole.bin.gatehouse));
  cpSync(join(root, 'dist/bundles'), bundles, {
    recursive: true,
    filter: (path) => !basename(path).startsWith(dryRun),
  });
  // A bundle cannot import, so it takes a CommonJS file to reach an ES module.
  writeFileSync(join(bundles, dryRun), "(function (require) { require('./program.cjs'); })");
  writeFileSync(join(folder, 'dist/program.cjs'), "void import('./program/bin.js');\n");

  const required = readdirSync(bundles)
    .filter((name) => name.endsWith('.js'))
    .flatMap((name) => [...readFileSync(join(bundles, name), 'latin1').matchAll(/\brequire\("([^"]+)"\)/g)])
    .map(([, specifier]) => specifier)
    .filter((specifier) => packageNameOf(specifier) in whole.dependencies);
  const result = await build({
    ...options,
    entryPoints: [...new Set(required)].map((specifier) => ({ in: specifier, out: `${specifier}/index` })),
    // The launcher's `require` looks here first, and npm leaves it alone.
    outdir: join(folder, 'dist/node_modules'),
    format: 'cjs',
  });
  return sourcesOf(result);
}
