/** Turns the permission file of a coding agent into a policy, and says what became of each entry. */
import { checkLimits } from '../checks/limits.js';
import { compileLayer, presentable } from '../compile.js';
import { problemAt, wholeDocument, type Problem } from '../problem.js';
import { normaliseText } from '../text.js';
import { readClaude } from './claude.js';
import { readCodex } from './codex.js';
import { readCursor } from './cursor.js';
import { settleDefaults } from './defaults.js';
import { testsOf } from './examples.js';
import { agentTitles, formatAdvice, likelyFormats, type AgentFormat } from './formats.js';
import { readGemini } from './gemini/index.js';
import { InvalidInput, type Permissions } from './permissions.js';
import { policyText, type DraftRule } from './policy-text.js';
import { reportSection, type ImportResult } from './report.js';
import { RuleDraft } from './rule-draft.js';

const MAX_BYTES = 512 * 1024;

const readers: Record<AgentFormat, (text: string, userFolder?: string) => Permissions> = {
  claude: readClaude,
  codex: readCodex,
  cursor: readCursor,
  gemini: readGemini,
};

/** How rules of each kind differ from any agent's, whatever they say. */
const generalDifferences: readonly [(rule: DraftRule) => unknown, string][] = [
  [
    ({ verdict, match }) => verdict === 'allow' && match.command,
    'an allow rule clears only the dangers that it spells out: "git push *" does not clear --force',
  ],
  [
    ({ verdict, match }) => verdict !== 'allow' && match.command,
    'deny and ask rules also match inside wrappers and scripts, in any letter case, and with options in any order',
  ],
  [
    ({ match }) => match.path ?? match.host,
    'rules on paths and hosts ignore letter case, and hold for commands and MCP tools too',
  ],
];

const refused = (errors: readonly Problem[]): ImportResult => ({ ok: false, errors: presentable(errors) });

function faultsOf(format: AgentFormat, text: string): Problem[] {
  if (Buffer.byteLength(text) > MAX_BYTES)
    return [problemAt(wholeDocument, `the file is over ${MAX_BYTES / 1024} KiB; import it in parts`)];
  const likely = likelyFormats(text);
  if (likely.length > 0 && !likely.includes(format)) return [problemAt(wholeDocument, formatAdvice(likely))];
  return checkLimits({ source: text });
}

/** `userFolder` is the folder of the file, if those are the user's own settings of Claude Code. */
export function importPermissions(format: AgentFormat, text: string, userFolder?: string): ImportResult {
  const faults = faultsOf(format, text);
  if (faults.length > 0) return refused(faults);
  try {
    return policyOf(format, readers[format](normaliseText(text), userFolder));
  } catch (error) {
    if (error instanceof InvalidInput) return refused([error.problem]);
    throw error;
  }
}

function policyOf(format: AgentFormat, permissions: Permissions): ImportResult {
  const title = agentTitles[format];
  const draft = new RuleDraft(permissions);
  const { report, defaults } = draft;
  for (const entry of permissions.entries) draft.add(entry);
  for (const place of permissions.unrelated ?? []) draft.note('not_policy', place, 'not about permissions');
  settleDefaults(draft, permissions, format, title);
  draft.dropIneffectiveAllows();
  draft.reportCarried();
  const { rules } = draft;
  const tests = testsOf(permissions.entries, draft);
  for (const [applies, difference] of generalDifferences)
    if (rules.some(applies)) draft.note('differs', wholeDocument, difference);
  draft.note(
    'differs',
    wholeDocument,
    'the built-in rules apply too; try your commands with `gatehouse approvals test`',
  );

  // What is about one entry comes first.
  for (const notes of [report.mapped, report.differs, report.ignored])
    notes.sort((a, b) => Number(a.path === '') - Number(b.path === '') || a.line - b.line);
  const comments = [
    `A Gatehouse policy, imported from ${title}.`,
    ...reportSection(report, 'differs', title),
    ...(report.ignored.length > 0 ? reportSection(report, 'ignored', title) : []),
  ];
  const source = `${comments.map((line) => `# ${line}\n`).join('')}\n${policyText({ defaults, rules, tests })}`;
  const compiled = compileLayer({ source }, 'org');
  if (compiled.ok) return { ok: true, source, report };
  return refused([problemAt(wholeDocument, `its policy would be refused: ${compiled.errors[0]?.message}`)]);
}
