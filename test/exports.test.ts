import { build } from 'esbuild';
import { expect, it } from 'vitest';

async function packagesLoadedBy(entry, skipped = /^[^#.]/) {
  const options = {
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    format: 'esm',
    conditions: ['gatehouse-source'],
  };
  const plugins = [
    {
      name: 'own',
      setup: (bundler) =>
        bundler.onResolve({ filter: skipped }, ({ path, kind }) =>
          kind === 'entry-point' ? undefined : { path, external: true },
        ),
    },
  ];
  const { metafile } = await build({ ...options, plugins, entryPoints: [entry] });
  return [...new Set(Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)))].sort();
}

it('the client loads nothing but Node, until it decides offline', async () => {
  const loaded = await packagesLoadedBy('libs/client/node.ts', /^[^#.]|offline-answers/);
  expect(loaded.filter((name) => !name.startsWith('node:'))).toEqual(['./offline-answers.js']);
});

it('the exported engine loads neither the server nor any I/O', async () => {
  expect(
    (await packagesLoadedBy('libs/policy/standalone.ts')).filter((name) =>
      /^node:(?!path$|util$)|nestjs|kysely|^pg|redis|bullmq/.test(name),
    ),
  ).toEqual([]);
});

it.for([
  { name: 'claude-agent-sdk', own: [] },
  { name: 'langchain', own: ['langchain'] },
  { name: 'openai-agents', own: ['@openai/agents'] },
  { name: 'vercel-ai', own: [] },
])('the adapter $name loads no other SDK, and nothing of the server', async ({ name, own }) => {
  const heavy = /anthropic|openai|langchain|^ai$|nestjs|kysely|^pg|redis|bullmq/;
  expect((await packagesLoadedBy(`libs/adapters/${name}.ts`)).filter((each) => heavy.test(each))).toEqual(own);
});
