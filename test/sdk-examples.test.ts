/** Type-checks the examples of docs/sdks.md against the real SDKs, and that an adapter keeps the types of what it wraps. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { root } from './support/programs.js';

const page = readFileSync(join(root, 'docs/sdks.md'), 'utf8');
const examples = [...page.matchAll(/```ts\n([^]*?)```/g)].map(([, source]) => source);

/** One for each example, and each compiles only if a type has been lost. */
const misuses = [
  'withGatehouse({ allowedTools: 7 });',
  'result.finalOutput satisfies number | undefined;',
  'result.staticToolResults[0]!.output satisfies number;',
  "createAgent(withGatehouse({ model: '', tools: [bash] }))['~agentTypes'].Tools[0].name satisfies 'other';",
  'withGatehouse({ restart }, { tools: { restart: ({ command }) => command } });',
];

it('the examples compile, and a misuse of each does not', () => {
  const files = new Map(
    examples.map((source, at) => [join(root, `example-${at}.ts`), `${source}// @ts-expect-error\n${misuses[at]}`]),
  );
  const { options } = ts.parseJsonConfigFileContent({ extends: './tsconfig.json', files: [] }, ts.sys, root);
  options.paths = { 'gatehouse/*': [join(root, 'libs/adapters/*.ts')] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  const problems = [...files.keys()].flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)));

  expect(examples).toHaveLength(misuses.length);
  expect(ts.formatDiagnostics(problems, host)).toBe('');
});
