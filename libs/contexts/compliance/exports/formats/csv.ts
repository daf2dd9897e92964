/** `csv`: one row a decision, with its outcome and approver, made to be opened in a spreadsheet. */
import { stringify } from 'csv-stringify/sync';
import { actionText, visible, type DecisionEntry } from '#contract';
import { toEntry, findDecided, type Decided } from '../../decisions/repository.js';
import { isWanted, type Format } from './format.js';

type Cell = string | number | null | undefined;

const asJson = (value: object | undefined): Cell => value && JSON.stringify(value);

const columns: Record<string, (entry: DecisionEntry, decided: Decided) => Cell> = {
  seq: ({ seq }) => seq,
  id: ({ id }) => id,
  at: ({ at }) => at,
  fleet: ({ fleet }) => fleet,
  agent: ({ agent }) => agent,
  key_name: ({ key_name }) => key_name,
  session: (_, { event }) => event.data.request.session,
  requested_by: (_, { event }) => event.data.request.requested_by,
  kind: ({ action }) => action.kind,
  action: ({ action }) => actionText(action),
  cwd: ({ action }) => ('cwd' in action ? action.cwd : null),
  verdict: ({ verdict }) => verdict,
  rule: ({ rule }) => rule?.id,
  rule_source: ({ rule }) => rule?.source,
  reason: ({ reason }) => reason,
  policy_revision: ({ policy_revision }) => policy_revision,
  outcome: ({ outcome }) => outcome,
  approval_id: ({ approval_id }) => approval_id,
  choice: (_, { approval }) => approval?.choice,
  approver: ({ answered_by }) => answered_by?.id,
  answered_via: ({ answered_by }) => answered_by?.via,
  settled_at: (_, { approval }) => approval?.settled_at?.toISOString(),
  would: ({ would }) => would?.verdict,
  would_rule: ({ would }) => would?.rule.id,
  key_owner: (_, { event }) => event.data.facts.owner,
  labels: (_, { event }) => asJson(event.data.facts.labels),
  context: (_, { event }) => asJson(event.data.request.context),
  all_approvers: (_, { approval }) => asJson(approval?.approvers ?? undefined),
  execution: ({ execution }) => execution?.status,
  exit_code: ({ execution }) => execution?.exit_code,
  discrepancies: ({ discrepancies }) => discrepancies.join(' ') || undefined,
  decided_offline_at: ({ decided_at }) => decided_at,
};

/** Excel's limit is 32,767, beyond which a cell spills into the next row. */
const longestCell = 32_000;

/** Some importers trim a cell before they read it, and Excel in East Asia reads the wide forms too. */
const formula = /^(\t|\s*[=+\-@＝＋－＠])/;

export function spreadsheetText(text: string): string {
  const shown = text.split('\r\n').map(visible).join('\r\n');
  const fitting =
    shown.length > longestCell
      ? `${shown.slice(0, longestCell).toWellFormed()} [${shown.length - longestCell} more characters]`
      : shown;
  return formula.test(fitting) ? `'${fitting}` : fitting;
}

function rowOf(decided: Decided): string {
  const entry = toEntry(decided);
  const cells = Object.values(columns).map((cell) => cell(entry, decided));
  return stringify([cells.map((cell) => (typeof cell === 'string' ? spreadsheetText(cell) : cell))], {
    quoted_string: true,
    record_delimiter: 'windows',
  });
}

export const csv: Format = {
  // Without a byte order mark Excel reads the file in the machine's own code page.
  opening: () => `\uFEFF${Object.keys(columns).join(',')}\r\n`,
  records: async (read, events, wanted) =>
    (await read((db) => findDecided(db, events))).filter(({ event }) => isWanted(wanted, event.data)).map(rowOf),
};
