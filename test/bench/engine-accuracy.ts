/** Lists what the default policy stops in a file of commands; `--syntax` compares with `bash -n`, which runs nothing. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { defaultPolicySpec, decide, preparePolicy } from '#engine';

const { values, positionals } = parseArgs({ options: { syntax: { type: 'boolean' } }, allowPositionals: true });
const [file] = positionals;
if (!file) {
  console.error('Usage: npm run bench -- engine-accuracy [--syntax] FILE\nFILE holds one {"command": "…"} a line.');
  process.exit(1);
}

const policy = preparePolicy(defaultPolicySpec);
const lines = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim());
const results = lines.map((line) => {
  const { command, shell, cwd } = JSON.parse(line);
  return { command, ...decide(policy, { action: { kind: 'command', command, shell, cwd } }) };
});
type Result = (typeof results)[number];

function list(title: string, some: Result[], of: number): void {
  for (const { command, verdict, rule } of some) console.log(`${verdict}\t${rule?.id}\t${JSON.stringify(command)}`);
  console.log(`${title}: ${some.length} of ${of} (${((100 * some.length) / of).toFixed(2)}%)\n`);
}

const bashAccepts = ({ command }: Result) =>
  spawnSync('bash', ['-n', '-O', 'extglob'], { input: command }).status === 0;
const hasSyntaxError = ({ findings }: Result) => findings.some(({ rule }) => rule === 'opaque.syntax');

if (values.syntax) {
  const accepted = new Set(results.filter(bashAccepts));
  const refused = results.filter((result) => !accepted.has(result));
  list('Accepted by bash, a syntax error here', [...accepted].filter(hasSyntaxError), accepted.size);
  list(
    'Refused by bash, no syntax error here',
    refused.filter((result) => !hasSyntaxError(result)),
    refused.length,
  );
} else {
  list(
    'Stopped',
    results.filter(({ verdict }) => verdict !== 'allow'),
    results.length,
  );
}
list(
  'Faults of the engine',
  results.filter(({ rule }) => rule?.id === 'opaque.failure'),
  results.length,
);
