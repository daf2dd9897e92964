/** The verdict that one version of the engine gave each case. Under that version, the record can only grow. */
import { createHash } from 'node:crypto';
import { judgeGroup, readGroups } from '../cases/cases.js';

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
  const [verdicts, commands] = [new Map<string, string>(), new Map<string, string>()];
  for (const group of readGroups()) {
    const { shell = 'bash', cwd, policy, files, facts, ruleset, request } = group;
    const setting = [
      ...(policy || facts ? [policy, files, facts] : []),
      ...(ruleset || request ? [ruleset, request] : []),
    ];
    for (const { action, outcome } of judgeGroup(group)) {
      const subject = (action.kind === 'command' ? action.command : undefined) ?? JSON.stringify(action);
      const id = digest(JSON.stringify([subject, shell, cwd, ...setting]), 10);
      verdicts.set(id, outcome.verdict);
      commands.set(id, subject);
    }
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
