import { expect, test } from 'vitest';
import { allRules } from './catalogue.js';
import { alwaysAsks } from './decision/rules.js';

const INTRODUCTION = `# Built-in rules

Every finding names one of these rules, or one of [your own](policy-rules.md). An id never changes, so a policy can rely on it in
\`match.finding\` or in the allowlist entry \`rule:ID\`. \`GET /v1/rules\` serves the same list, and [Verdicts](verdicts.md) says how findings become a verdict.

- **always asks**: no mode, allowlist, grant or model clears it.
- **destructive**: it is never suggested for an allowlist.

This page is generated from the engine by \`npm test -- libs/engine/catalogue.test.ts --update\`.
`;

const row = (rule) => {
  const verdict = rule.verdict === 'ask' && alwaysAsks(rule) ? 'always asks' : rule.verdict;
  return `| \`${rule.id}\` | ${verdict} | ${rule.destructive ? 'yes' : 'no'} | ${rule.summary.replaceAll('|', '\\|')} |`;
};

test('each rule has its own id, in its category, and a sentence', () => {
  const ids = allRules.map(({ id }) => id);
  expect(ids.filter((id, at) => ids.indexOf(id) !== at)).toEqual([]);
  for (const { id, category, summary } of allRules) {
    expect(id).toMatch(new RegExp(`^${category}\\.[a-z0-9-]+$`));
    expect(summary).toMatch(/^\S.*\.$/);
  }
});

test('docs/rules.md lists the rules as they are', async () => {
  const sections = [...new Set(allRules.map(({ category }) => category))].map((category) => {
    const rows = allRules.filter((rule) => rule.category === category).map(row);
    return [
      `## ${category}`,
      '',
      '| rule | verdict | destructive | what it finds |',
      '| --- | --- | --- | --- |',
      ...rows,
      '',
    ].join('\n');
  });
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot('../../docs/rules.md');
});
