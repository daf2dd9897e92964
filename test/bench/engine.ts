/** Times `decide` on a file of commands: beside cc-safety-net, under many rules, and as the input grows. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defaultPolicySpec, decide, preparePolicy } from '#engine';
import { manyRules, requestUnder } from './many-rules.js';

const PEER = 'cc-safety-net@2.4.5';
const ROUNDS = 3;

const policy = preparePolicy({ ...defaultPolicySpec, ruleset: 2, clearsOwnWork: true });
const judge = (command: string) => decide(policy, { action: { kind: 'command', command } });

/** Commands of `n` parts, in the shapes that tend to make a reader slower than linear. */
const SHAPES: Record<string, (n: number) => string> = {
  list: (n) => 'ls -la src && '.repeat(n) + 'true',
  pipeline: (n) => 'grep -v x | '.repeat(n) + 'cat',
  arguments: (n) => `cat ${'src/file.ts '.repeat(n)}`,
  heredoc: (n) => `cat > notes.txt <<EOF\n${'a line for $USER\n'.repeat(n)}EOF`,
  variables: (n) => Array.from({ length: n }, (_, i) => `v${i}=$v${i - 1}`).join('\n'),
  substitutions: (n) => `echo ${'"$(date +%s)" '.repeat(n)}`,
  branches: (n) => 'if a; then x=1; fi\n'.repeat(n),
  findings: (n) => Array.from({ length: n }, (_, i) => `rm -rf out/${i}`).join('\n'),
};

function microseconds(run: () => unknown): number {
  const start = performance.now();
  run();
  return (performance.now() - start) * 1000;
}

const quantile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)];

/** Each command's median over the rounds, after one round of warming up. */
function timeEach<Input>(commands: Input[], check: (command: Input) => unknown): number[] {
  const rounds = Array.from({ length: ROUNDS + 1 }, () =>
    commands.map((command) => microseconds(() => check(command))),
  );
  return commands.map((_, at) =>
    quantile(
      rounds.slice(1).map((round) => round[at]),
      0.5,
    ),
  );
}

async function timePeer(commands: string[]): Promise<number[]> {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
  try {
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', PEER]);
    const { checkCommand } = await import(pathToFileURL(join(folder, 'node_modules/cc-safety-net/dist/api.js')).href);
    return timeEach(commands, (command) => checkCommand({ command, cwd: folder }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function millisecondsEach(command: string, runs: number): number {
  const start = process.cpuUsage();
  for (let run = 0; run < runs; run++) judge(command);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / runs;
}

function reportScaling(): void {
  console.log('\nshape             2,500 parts   25,000 parts   ratio');
  for (const [name, make] of Object.entries(SHAPES)) {
    const [short, long] = [make(2500), make(25_000)];
    if (judge(long).rule?.id === 'opaque.limit') throw new Error(`The shape "${name}" is cut short by a limit.`);
    const [small, large] = [millisecondsEach(short, 20), millisecondsEach(long, 2)];
    const columns = [small, large].map((time) => `${time.toFixed(1)} ms`.padStart(14));
    console.log(`${name.padEnd(15)}${columns.join(' ')}${(large / small).toFixed(1).padStart(8)}`);
  }
}

/** The policies take turns, so that a change in the machine's speed falls on all alike. */
function reportRules(commands: string[]): void {
  const policies = Object.entries({ none: policy, ...manyRules() });
  const requests = commands.map(requestUnder);
  const turns = policies.flatMap(([, under]) => requests.map((each) => ({ under, ...each })));
  const times = timeEach(turns, ({ under, request, facts }) => decide(under, request, facts));
  const timesUnder = (index: number) => times.slice(index * requests.length, (index + 1) * requests.length);
  console.log('\n1,000 rules, 200 with conditions      median         p99   ratio   verdicts changed');
  for (const [index, [name, under]] of policies.entries()) {
    const [median, p99] = [0.5, 0.99].map((share) => quantile(timesUnder(index), share));
    const changed = requests.filter(
      ({ request, facts }) => decide(under, request, facts).verdict !== decide(policy, request, facts).verdict,
    );
    const columns = [`${median.toFixed(0)} µs`, `${p99.toFixed(0)} µs`].map((column) => column.padStart(12));
    const ratio = (median / quantile(timesUnder(0), 0.5)).toFixed(2);
    console.log(`${name.padEnd(32)}${columns.join('')}${ratio.padStart(8)}${String(changed.length).padStart(19)}`);
  }
}

const file = process.argv[2];
if (!file) {
  console.error('Usage: npm run bench -- engine FILE\nFILE holds one {"command": "…"} a line. Nothing in it is run.');
  process.exit(1);
}
const lines = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim());
const commands: string[] = lines.map((line) => JSON.parse(line).command);
const results = { gatehouse: timeEach(commands, judge), [PEER]: await timePeer(commands) };

console.log(`${commands.length} commands, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
for (const [name, times] of Object.entries(results)) {
  const [median, p99] = [0.5, 0.99].map((share) => quantile(times, share).toFixed(0).padStart(6));
  console.log(`${name.padEnd(22)} median ${median} µs   p99 ${p99} µs`);
}
console.log(`ratio of the medians   ${(quantile(results[PEER], 0.5) / quantile(results.gatehouse, 0.5)).toFixed(0)}`);
reportRules(commands);
reportScaling();
