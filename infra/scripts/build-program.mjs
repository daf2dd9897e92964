/**
 * Bundles tsc's output and its libraries into dist/program, which the launcher runs. Finding and linking thousands of modules
 * took most of a start's time, and a third of an idle server's memory.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { build, transform } from 'esbuild';
import { sourcesOf, writeNotices } from './notices.mjs';
import { root, writeBundles } from './tools.mjs';

const dist = join(root, 'dist');
const outdir = join(dist, 'program');
const inDist = (path) => relative(dist, path).replaceAll(sep, '/');

/** Code names a file that a thread or a child process is to run in this way. Each such file is an entry. */
const entryUrl = /new URL\('([^']+\.js)', import\.meta\.url\)/g;
const entryName = (path) => inDist(path).replace(/\.js$/, '').replaceAll('/', '-');
const entries = ['apps', 'libs']
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(dist, folder, name)))
  .filter((path) => /(?<!\.test|\.d)\.ts$/.test(path) && !inDist(path).startsWith('apps/console/'))
  .map((path) => path.replace(/ts$/, 'js'))
  .flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(entryUrl)].map(([, file]) => resolve(dirname(path), file)),
  );

/** Any other file is found from the place that the code had before it was bundled. */
async function withOriginalUrls(text, path) {
  if (!text.includes('import.meta.url')) return text;
  const toEntry = (_, file) => `new URL(import.meta.resolve('./${entryName(resolve(dirname(path), file))}.js'))`;
  const { code } = await transform(text.replace(entryUrl, toEntry), { define: { 'import.meta.url': 'originalUrl' } });
  return `const originalUrl = import.meta.resolve('../${inDist(path)}');\n${code}`;
}

/**
 * Bundling renames classes, and libraries read their names. esbuild's `keepNames` would also wrap each closure, every time that
 * one is made.
 */
const namedClass = /^ *(?:export (?:default )?|let \w+ = (?:\w+ = )?)?class (\w+) (?:extends [\w.]+ )?\{/gm;
const withClassNames = (text) =>
  /static (?:get )?name\b/.test(text)
    ? text
    : text.replace(namedClass, "$& static { Object.defineProperty(this, 'name', { value: '$1' }); }");

/** Chunks keep the order only of what a module imports itself, and Nest leaves this import to its index. */
const withMetadata = (text) =>
  /\bReflect\.\w*[mM]etadata/.test(text) && /^(?:import|export) /m.test(text)
    ? `import 'reflect-metadata';${text}`
    : text;

const asUnbundled = {
  name: 'as-unbundled',
  setup(bundler) {
    // A CommonJS library that is imported on demand would lose its named exports, so such imports are left to Node.
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && importer.startsWith(dist + sep) ? { external: true } : undefined,
    );
    bundler.onLoad({ filter: /\.[cm]?js$/ }, async ({ path }) => {
      const text = withMetadata(withClassNames(readFileSync(path, 'utf8')));
      if (path.startsWith(dist + sep)) return { contents: await withOriginalUrls(text, path) };
      // Swagger serves the files of a package that only it depends on.
      const isSwagger = path.includes(join('@nestjs', 'swagger'));
      return {
        contents: isSwagger ? text.replaceAll('import.meta.url', "import.meta.resolve('@nestjs/swagger')") : text,
      };
    });
  },
};

/** These find files of their own. */
const unbundled = ['@electric-sql/pglite', 'node-sqlite3-wasm', 'tinypool'];
/** Libraries load these if they are installed, for features that Gatehouse does not use. */
const optional = [
  '@nestjs/microservices',
  '@nestjs/websockets',
  '@nestjs/platform-express',
  '@fastify/view',
  '@fastify/multipart',
  'class-transformer',
  'class-validator',
];

const result = await build({
  absWorkingDir: root,
  entryPoints: [
    { in: 'dist/apps/cli/bin.js', out: 'bin' },
    ...[...new Set(entries)].map((path) => ({ in: path, out: entryName(path) })),
  ],
  outdir,
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // As Node resolves, without the `module` condition.
  conditions: [],
  // Its main file hides its `require`s from a bundler.
  alias: { 'jsonc-parser': './node_modules/jsonc-parser/lib/esm/main.js' },
  external: [...unbundled, ...optional],
  // For the CommonJS libraries.
  banner: {
    js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url), __dirname = import.meta.dirname;",
  },
  // Every thread keeps the text of the code in memory. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  write: false,
  logLevel: 'warning',
  plugins: [asUnbundled],
});
writeBundles(outdir, result.outputFiles);
writeNotices(outdir, sourcesOf(result));
