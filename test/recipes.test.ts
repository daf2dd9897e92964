import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadLayer, validateLayer } from '#policy';

const recipes = [...readFileSync('docs/recipes.md', 'utf8').matchAll(/^## (.*)[^]*?```yaml\n([^]*?)```/gm)];

test.each(recipes.map(([, title, source]) => [title, source]))('the recipe "%s" passes its tests', (title, source) => {
  const org = loadLayer({ source: 'ruleset: 2' }, 'org');
  const validation = title.startsWith('A fleet')
    ? validateLayer({ source }, 'fleet:support', { org, fleets: new Map() })
    : validateLayer({ source: `ruleset: 2\n${source}` }, 'org');
  expect(validation).toMatchObject({ ok: true, warnings: [] });
  expect(validation.evidence.tests[0].passed).toBe(source.match(/expect:/g).length);
});
