/** The verdict that one version of the engine gave each case. Under that version, the record can only grow. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { CommandAction } from '#contract';
import { defaultPolicySpec, decide, preparePolicy } from '#engine';

export const RECORD_FILE = 'test/verdict-record/verdicts.txt';

export interface VerdictRecord {
  readonly version: string;
  /** By the id of the case. */
  readonly verdicts: ReadonlyMap<string, string>;
}

const digest = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

/** Asks the engine and ignores what a case expects, so that editing the expectation changes nothing here. */
export function judgeCases(): { verdicts: Map<string, string>; commands: Map<string, string> } {
  const policy = preparePolicy(defaultPolicySpec);
  const [verdicts, commands] = [new Map<string, string>(), new Map<string, string>()];
  const lines = readdirSync('test/cases')
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(`test/cases/${name}`, 'utf8').split('\n'));
  for (const line of lines.filter((text) => text.trim())) {
    const { command, shell = 'bash', cwd }: CommandAction = JSON.parse(line);
    const id = digest(JSON.stringify([command, shell, cwd]), 10);
    verdicts.set(id, decide(policy, { action: { kind: 'command', command, shell, cwd } }).verdict);
    commands.set(id, command);
  }
  return { verdicts, commands };
}

export function format({ version, verdicts }: VerdictRecord): string {
  const lines = [...verdicts].map(([id, verdict]) => `${id} ${verdict}`).sort();
  return `${[`version ${version} ${digest([version, ...lines].join(), 16)}`, ...lines].join('\n')}\n`;
}

export function parse(text: string): VerdictRecord {
  const rows = text.trim().split(/\r?\n/);
  const [[, version = ''] = [], ...entries] = rows.map((row) => row.split(' '));
  const record = { version, verdicts: new Map(entries.map(([id = '', verdict = '']) => [id, verdict])) };
  if (format(record) === `${rows.join('\n')}\n`) return record;
  throw new Error(`${RECORD_FILE} does not match its digest; restore it from git and run "npm run record-verdicts".`);
}

/** Throws unless `current` may replace `recorded`: it has a later version, or it only adds cases. */
export function checkSuccessor(
  recorded: VerdictRecord,
  current: VerdictRecord,
  commands?: ReadonlyMap<string, string>,
): void {
  if (Number(current.version) > Number(recorded.version)) return;
  if (current.version !== recorded.version) {
    throw new Error(`engineVersion is ${current.version}, but version ${recorded.version} is already recorded.`);
  }
  const changes = [...recorded.verdicts]
    .filter(([id, verdict]) => current.verdicts.get(id) !== verdict)
    .map(([id, verdict]) => `  ${verdict} → ${current.verdicts.get(id) ?? 'removed'}: ${commands?.get(id) ?? id}`);
  if (changes.length === 0) return;
  throw new Error(
    [
      `These cases differ from the record of engine version ${recorded.version}:`,
      ...changes,
      'If that is meant, raise engineVersion in libs/engine/index.ts and run "npm run record-verdicts".',
    ].join('\n'),
  );
}
