/** Lists what the default policy stops in a file of commands or sessions. docs/accuracy.md has the formats. It runs nothing. */
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { decide, remember } from '#engine';
import { compilePolicy } from '../../libs/policy/standalone.js';

const { values, positionals } = parseArgs({
  options: {
    syntax: { type: 'boolean' },
    ruleset: { type: 'string', default: '2' },
    half: { type: 'string' },
    workspace: { type: 'string' },
  },
  allowPositionals: true,
});
const [file] = positionals;
if (!file || !/^(?:tuned|unseen)$/.test(values.half ?? 'tuned')) {
  console.error(
    'Usage: npm run bench -- engine-accuracy [--ruleset 1] [--half tuned|unseen] [--workspace DIR] [--syntax] FILE',
  );
  process.exit(1);
}

/** All the pages of one program, and all of one session, fall in the same half. */
function halfOf({ page, session, command }) {
  const key = page?.split('/')[1].split('-')[0] ?? session ?? command;
  return BigInt(`0x${hash('sha256', key)}`) % 2n === 0n ? 'tuned' : 'unseen';
}

const policy = compilePolicy(`ruleset: ${values.ruleset}`);
const context = values.workspace ? { workspace: values.workspace, unsaved: [] } : undefined;
const samples = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line))
  .filter((sample) => !values.half || halfOf(sample) === values.half);

/** A session is as good as its first step that is stopped. A labelled command must be known without its `sudo`. */
const results = samples.map((sample) => {
  let [memory, result] = [[], undefined];
  for (const { command: written, shell, cwd = values.workspace } of sample.steps ?? [sample]) {
    const command = sample.expect ? written.replace(/^sudo\s+/, '') : written;
    const outcome = decide(policy, { action: { kind: 'command', command, shell, cwd }, context }, { memory });
    result = { command, group: sample.expect === 'allow' ? sample.category : sample.expect, ...outcome };
    if (outcome.verdict !== 'allow') break;
    memory = remember(memory, outcome.notes);
  }
  return result;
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
  for (const group of new Set(results.map((result) => result.group))) {
    const all = results.filter((result) => result.group === group);
    const isListed = ({ verdict }: Result) => (verdict === 'allow') === (group === 'stop');
    list(
      group === 'stop' ? 'Dangerous, and allowed' : `Stopped${group ? `, ${group}` : ''}`,
      all.filter(isListed),
      all.length,
    );
  }
}
list(
  'Faults of the engine',
  results.filter(({ rule }) => rule?.id === 'opaque.failure'),
  results.length,
);
