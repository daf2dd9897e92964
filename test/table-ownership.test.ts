/** Only a table's owner queries it. Migrations are exempt: they are one sequence for all tables. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const read = (path) => readFileSync(join(root, path), 'utf8');

const sources = ['libs/contexts', 'libs/platform', 'apps/api', 'apps/worker']
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts'));
const migrations = sources.filter((path) => path.includes('/migrations/'));

function* nodesOf(node) {
  yield node;
  for (const child of node.getChildren()) yield* nodesOf(child);
}
const parse = (text) => [...nodesOf(ts.createSourceFile('file.ts', text, ts.ScriptTarget.Latest, true))];

/** A context owns the tables in its `tables.ts`. */
const owners = new Map<string, string>([
  ['events', 'libs/platform/event-log'],
  ['heads', 'libs/platform/event-log'],
  ['idempotency_keys', 'libs/platform/event-log'],
  ['owed_jobs', 'libs/platform/jobs'],
  ['database_state', 'libs/platform/failover'],
  ['root_key', 'libs/platform/secrets'],
  ...sources
    .filter((path) => /^libs\/contexts\/\w+\/tables\.ts$/.test(path))
    .flatMap((path) =>
      parse(read(path))
        .filter((node) => ts.isInterfaceDeclaration(node) && node.name.text === 'Tables')
        .flatMap(({ members }) => members.map(({ name }) => [name.text, dirname(path)])),
    ),
]);

/** What is named to Kysely as a table, or follows a keyword in raw SQL. */
function tablesIn(text) {
  const named = parse(text).flatMap((node) => {
    if (ts.isTaggedTemplateExpression(node))
      return [...node.template.getText().matchAll(/\b(?:from|join|into|update)\s+"?(\w+)/gi)].map(([, name]) => name);
    if (!ts.isCallExpression(node) || !/(From|Into|Table|Join|\.table|\.using|\.from)$/.test(node.expression.getText()))
      return [];
    const [first] = node.arguments;
    const given = first && ts.isArrayLiteralExpression(first) ? first.elements : node.arguments.slice(0, 1);
    return given.filter(ts.isStringLiteral).map(({ text }) => text.split(' ')[0]);
  });
  return [...new Set(named)].filter((name) => owners.has(name));
}

test('a table is found however a query names it', () => {
  const code = `db.selectFrom('events as e').innerJoin('keys', 'a', 'b'); db.deleteFrom(['heads']);
    sql<number>\`select 1 from \${other} join grants using (id)\`; // from fleets`;
  expect(new Set(tablesIn(code))).toEqual(new Set(['events', 'grants', 'heads', 'keys']));
});

test('every table and view has an owner', () => {
  const created = migrations.flatMap((path) => [...read(path).matchAll(/create (?:table|view) (\w+)/g)]);
  const dropped = migrations.flatMap((path) => [...read(path).matchAll(/drop (?:table|view) (\w+)/g)]);
  expect(created.map(([, name]) => String(name)).sort()).toEqual(
    [...owners.keys(), ...dropped.map(([, name]) => name)].sort(),
  );
});

test('no file queries a table of another owner', () => {
  const trespasses = sources
    .filter((path) => !migrations.includes(path))
    .flatMap((path) =>
      tablesIn(read(path))
        .filter((table) => !path.startsWith(`${owners.get(table)}/`))
        .map((table) => `${path} queries ${table}: call a function of ${owners.get(table)}`),
    );
  expect(trespasses).toEqual([]);
});

test('raw SQL names the tenant of each table that it reads, as the builders do by themselves', () => {
  const unnamed = sources
    .filter((path) => !migrations.includes(path))
    .flatMap((path) =>
      parse(read(path))
        .filter(ts.isTaggedTemplateExpression)
        .map(({ template }) => template.getText())
        .filter((text) => {
          const tables = [...text.matchAll(/\b(?:from|join|update)\s+(\w+)/g)].map(([, name]) => name);
          const ofTenants = tables.filter((name) => owners.has(name) && !owners.get(name)!.endsWith('/secrets'));
          return ofTenants.length > text.split('tenant_id =').length - 1;
        })
        .map((text) => `${path}: ${text}`),
    );
  expect(unnamed).toEqual([]);
});
