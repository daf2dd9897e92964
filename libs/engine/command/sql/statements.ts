/** Finds what one SQL statement would destroy. */
import type { Danger } from '../destruction.js';
import { nameSet } from '../name-lists.js';
import { alwaysTrue } from './conditions.js';
import type { Statement, Token } from './tokens.js';

/** Statements that only mention a verb: as a privilege, a trigger's event or a body to run later. */
const mentionsOnly = nameSet('GRANT REVOKE DENY SHOW DESCRIBE DESC COMMENT HELP');
const definitions = nameSet('TRIGGER FUNCTION PROCEDURE PROC RULE POLICY EVENT PUBLICATION');
const notBeforeVerb = nameSet('ON FOR DO KEY BEFORE AFTER OF OR COMMIT SELECT BY WHERE AND SET COLUMN . , = :');
const verbs = nameSet('DROP TRUNCATE DELETE UPDATE');
const nextStatement = nameSet('DROP TRUNCATE DELETE UPDATE SELECT INSERT ALTER CREATE EXEC PRINT COMMIT ROLLBACK');
const afterCondition = nameSet('RETURNING ORDER LIMIT OPTION SETTINGS END');
const modifiers = nameSet('IF EXISTS ONLY FROM TABLE LOW_PRIORITY QUICK IGNORE CONCURRENTLY TOP OR REPLACE');
const kindPrefixes = nameSet('MATERIALIZED FOREIGN TEMPORARY TEMP EXTERNAL PRIMARY ALL');
const keepsData = nameSet('NOT DEFAULT IDENTITY EXPRESSION');
const holdsData = nameSet('TABLE DATABASE SCHEMA KEYSPACE TABLESPACE PARTITION COLUMN MEASUREMENT');
const parts = nameSet('COLUMN CONSTRAINT INDEX KEY PARTITION PRIMARY FOREIGN CHECK');

export function losses({ tokens, levels }: Statement): Danger[] {
  // `ALTER DEFAULT PRIVILEGES` is a grant too.
  const head = tokens[2]?.key === 'PRIVILEGES' ? 'GRANT' : (tokens[0]?.key ?? '');
  if (mentionsOnly.has(head) || defines(tokens) || (head === 'EXPLAIN' && !analyses(tokens))) return [];
  const found: Danger[] = [];
  for (const level of levels) {
    const inMerge = level.some(({ key }) => key === 'MERGE');
    let altered: string | undefined;
    level.forEach(({ key }, at) => {
      if (key === 'ALTER') altered ??= nameAt(level, at + 2);
      if (!verbs.has(key) || inMerge) return;
      const before = level[at - 1]?.key ?? '';
      if (notBeforeVerb.has(before) && !(altered !== undefined && before === ',')) return;
      const loss = lossAt(level, at, altered);
      if (loss) found.push(loss);
    });
  }
  return found;
}

/** Whether it stores code for later, as `CREATE TRIGGER` does. */
export const defines = (tokens: readonly Token[]): boolean =>
  tokens[0]?.key === 'CREATE' && tokens.slice(1, 4).some(({ key }) => definitions.has(key));

/** `EXPLAIN ANALYZE` really runs the statement. */
const analyses = (tokens: readonly Token[]) =>
  [...tokens.slice(1, 3), ...(tokens[1]?.inner ?? [])].some(({ key }) => key === 'ANALYZE' || key === 'ANALYSE');

function lossAt(level: readonly Token[], at: number, altered: string | undefined): Danger | undefined {
  const verb = level[at]?.key;
  const next = level[at + 1];
  if (!next || !(next.kind === 'word' || next.kind === 'name' || next.key === '[' || next.key === '*'))
    return undefined;
  if (verb === 'DROP') return dropped(level, at + 1, altered);
  if (verb === 'TRUNCATE') {
    const reason = `Empties the table ${altered ?? nameAt(level, at + 1)}; its rows cannot be brought back.`;
    return { rule: 'database.truncate', reason };
  }

  let end = at + 1;
  while (end < level.length && !nextStatement.has(level[end]?.key ?? '')) end++;
  const clause = level.slice(at + 1, end);
  const has = (key: string) => clause.some((token) => token.key === key);
  if (altered === undefined && (verb === 'UPDATE' ? !has('SET') : !has('FROM') && at > 0)) return undefined;
  const why = unconditional(clause);
  if (!why) return undefined;
  const table =
    altered ?? nameAt(clause, Math.max(0, verb === 'DELETE' ? clause.findIndex(({ key }) => key === 'FROM') : 0));
  return verb === 'DELETE'
    ? { rule: 'database.delete-all', reason: `Deletes every row of ${table}: ${why}.` }
    : { rule: 'database.update-all', reason: `Overwrites values in every row of ${table}: ${why}.` };
}

function unconditional(clause: readonly Token[]): string | undefined {
  const where = clause.findIndex(({ key }) => key === 'WHERE');
  if (where < 0) return 'the statement has no WHERE clause';
  const condition = clause.slice(where + 1);
  const end = condition.findIndex(({ key }) => afterCondition.has(key));
  return alwaysTrue(end < 0 ? condition : condition.slice(0, end)) ? 'its WHERE clause is always true' : undefined;
}

function dropped(level: readonly Token[], at: number, altered: string | undefined): Danger | undefined {
  const first = level[at]?.key ?? '';
  if (altered !== undefined && keepsData.has(first)) return undefined;
  // `ALTER TABLE t DROP c` names no kind.
  const length = altered !== undefined && !parts.has(first) ? 0 : kindPrefixes.has(first) ? 2 : 1;
  const keys = length === 0 ? ['COLUMN'] : level.slice(at, at + length).map(({ key }) => key);
  const object = `${keys.join(' ').toLowerCase()} ${nameAt(level, at + length)}`.trim();
  const owner = altered === undefined ? '' : ` of ${altered}`;
  const content = keys.some((key) => holdsData.has(key)) ? ' and all the data in it' : '';
  return { rule: 'database.drop', reason: `Drops the ${object}${owner}${content}; this cannot be undone.` };
}

/** The dotted name that follows any modifiers. */
function nameAt(level: readonly Token[], start: number): string {
  let at = start;
  while (at < start + 6 && (modifiers.has(level[at]?.key ?? '') || level[at]?.inner || level[at]?.key === '[')) at++;
  let name = level[at]?.text ?? '';
  for (let count = 0; count < 3 && level[at + 1]?.key === '.'; count++) name += `.${level[(at += 2)]?.text ?? ''}`;
  return name;
}
