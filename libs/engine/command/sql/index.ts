/** Reads SQL: what its statements destroy, and the programs and files that it reaches through its client. */
import { literal } from '../invocation.js';
import { LineReports } from '../line-reports.js';
import { nameSet } from '../name-lists.js';
import { isOwnDatabase } from '../programs/databases/servers.js';
import type { Reader } from '../reader.js';
import type { Report } from '../program.js';
import { accessChange } from './access.js';
import { followDirective } from './directives.js';
import { defines, losses } from './statements.js';
import { tokenise, type Dialect, type Statement, type Token } from './tokens.js';

const dialects: readonly [RegExp, Dialect][] = [
  [/^(?:psql|pgcli|cockroach|vsql|ysqlsh)$/, 'standard'],
  [/^(?:mysql|mariadb|mycli|clickhouse|bq|wp|drush|dolt)/, 'mysql'],
  [/^(?:sqlite|duckdb|litecli|turso|wrangler|sqlcipher)/, 'sqlite'],
  [/^(?:sqlcmd|osql|mssql-cli|invoke-sqlcmd|tsql)$/, 'tsql'],
  [/^(?:sqlplus|sqlcl)$/, 'oracle'],
];
const mysqlOnly = /\s#\s|\\'|\/\*!/;
/** The words after which a string is itself run as SQL. */
const runsString = nameSet('DO EXEC EXECUTE IMMEDIATE SP_EXECUTESQL PREPARE');
const runsProgram = new Set(['PROGRAM', 'XP_CMDSHELL']);
const readsFile = nameSet('PG_READ_FILE LOAD_FILE READFILE READ_TEXT READ_CSV INFILE');
const writesFile = new Set(['WRITEFILE', 'OUTFILE', 'DUMPFILE']);
const blockEnds = nameSet('IF LOOP WHILE REPEAT');

export const readSql: Reader = (source, analyser) => {
  const { text, parent } = source;
  if (!parent) return;
  const reports = new LineReports(source, parent, analyser);
  const dialect = dialects.find(([programs]) => programs.test(parent.program))?.[1];
  const candidates: Dialect[] = dialect ? [dialect] : mysqlOnly.test(text) ? ['standard', 'mysql'] : ['standard'];
  const said = new Set<string>();

  for (const candidate of candidates) {
    const { statements, directives } = tokenise(text, candidate);
    for (const statement of withoutStoredBodies(statements)) {
      const { report } = reports.at(statement.start);
      const dangers = losses(statement);
      const access = accessChange(statement);
      if (access && !isOwnDatabase(parent)) dangers.push(access);
      for (const { rule, reason } of dangers) {
        if (!said.has(reason)) report.danger(rule, reason);
        said.add(reason);
      }
      followStrings(statement, report);
    }
    for (const directive of directives) followDirective(directive, reports.at(text.indexOf(directive)).report);
  }
};

/** The statements between a trigger's or procedure's BEGIN and END are stored, not run. */
function withoutStoredBodies(statements: readonly Statement[]): Statement[] {
  const run: Statement[] = [];
  let body: Statement[] = [];
  let depth = 0;
  for (const statement of statements) {
    if (depth === 0 && !defines(statement.tokens)) {
      run.push(statement);
      continue;
    }
    body.push(statement);
    statement.tokens.forEach(({ key }, at, tokens) => {
      if (key === 'BEGIN' || (key === 'CASE' && tokens[at - 1]?.key !== 'END')) depth++;
      else if (/^END\$*$/.test(key) && depth > 0 && !blockEnds.has(tokens[at + 1]?.key ?? '')) depth--;
    });
    if (depth === 0) body = [];
  }
  // A body that never ends was not one.
  return [...run, ...body];
}

function followStrings({ tokens, levels, executed }: Statement, report: Report): void {
  const copies = tokens[0]?.key === 'COPY';
  for (const level of levels) {
    let evaluating = executed;
    level.forEach((token, at) => {
      if (token.kind === 'string' && evaluating) report.evaluates('sql', literal(completed(token, level[at + 1])));
      if (token.kind !== 'word') return;
      const argument = stringAfter(level, at);
      if (runsString.has(token.key) && (token.key !== 'DO' || at === 0)) {
        evaluating = true;
        const formatted = level[at + 1]?.key === 'FORMAT' ? stringAfter(level, at + 1) : undefined;
        const nested = formatted ?? (level[at + 1]?.inner && argument);
        if (nested) report.evaluates('sql', literal(completed(nested, level[at + 1]?.inner?.[1])));
      }
      if (!argument) return;
      const word = literal(argument.text);
      if (runsProgram.has(token.key))
        report.evaluates(token.key === 'PROGRAM' ? 'bash' : 'cmd', word, { remote: true });
      else if (readsFile.has(token.key) || (copies && token.key === 'FROM')) report.reads(word);
      else if (writesFile.has(token.key) || (copies && token.key === 'TO')) report.writes(word);
    });
  }
}

function stringAfter(level: readonly Token[], at: number): Token | undefined {
  const next = level[at + 1];
  const candidates = next?.inner ? next.inner.slice(0, 2) : [next, next?.key === 'N' ? level[at + 2] : undefined];
  return candidates.find((token) => token?.kind === 'string');
}

/** Stands a name in for what is formatted into, or appended to, a piece of dynamic SQL. */
const completed = ({ text }: Token, next: Token | undefined): string =>
  text.replace(/%[IsL]/g, '"…"') + (next?.key === '||' || next?.key === '+' ? '"…"' : '');
