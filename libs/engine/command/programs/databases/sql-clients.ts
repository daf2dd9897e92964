/** Programs that send SQL to a database, and where each of them takes it from. */
import { joinWords, type Invocation, type Word } from '../../invocation.js';
import { optionReader, type Options, type OptionStyle } from '../../options.js';
import { statementPrograms } from '../../sql/bare.js';
import { onlyReads } from '../../sql/queries.js';
import type { Program, Report } from '../../program.js';
import { connectsToServer } from './servers.js';

interface Client {
  readonly names: string;
  /** The option that holds statements is named `sql`, and the one that names a script `script`. */
  readonly options: string;
  readonly style?: OptionStyle;
  /** The operands that are statements, or nothing when this use runs no SQL. */
  readonly statements?: (operands: readonly Word[]) => readonly Word[] | undefined;
}

/** For a client with subcommands: the operands that follow this one. */
const after =
  (...subcommands: string[]) =>
  (operands: readonly Word[]) => {
    const at = operands.findIndex(({ text }) => subcommands.includes(text));
    return at < 0 ? undefined : operands.slice(at + 1);
  };

const clients: readonly Client[] = [
  {
    names: 'psql pgcli ysqlsh vsql usql',
    options:
      'c|command|sql= f|file|script= o|output= h|host= p|port= U|username= d|dbname= v|set|variable= F= P= R= L= T=',
    style: { abbreviations: true },
  },
  {
    names: 'mysql mariadb mycli mysqlsh',
    // As it is typed, `--sql` only chooses mysqlsh's language and takes no value.
    options: 'e|execute|init-command|sql= sql file|script= h|host= P|port= u|user= D|database= S|socket= p|password?',
  },
  {
    names: 'sqlite3 sqlite sqlcipher duckdb litecli',
    options: 'c|s|e|cmd|execute|sql= f|init|script= separator= nullvalue= newline= vfs=',
    style: { singleDash: true },
    statements: (operands) => operands.slice(1),
  },
  { names: 'sqlite-utils', options: '', statements: (operands) => operands.slice(1) },
  { names: 'sqlcmd osql mssql-cli', options: 'Q|q|query|sql= i|input-file|script= o|output= S= U= P= d= v= s= h=' },
  { names: 'cqlsh ycqlsh', options: 'e|execute|sql= f|file|script= u= p= k=' },
  {
    names: 'clickhouse clickhouse-client clickhouse-local',
    options: 'q|query|sql= queries-file|script= h|host= u|user= d|database= f|format=',
    statements: (operands) => operands,
  },
  { names: 'cockroach', options: 'e|execute|sql= f|file|script=' },
  { names: 'trino presto hive beeline spark-sql', options: 'e|execute|sql= f|file|script= u= n= p=' },
  { names: 'snowsql snow impala-shell', options: 'q|query|sql= f|filename|script= a= u= d= s= c=' },
  { names: 'dolt', options: 'q|query|sql= f|file|script=', statements: after('sql') },
  { names: 'db2', options: 'f|script=', statements: (operands) => [joinWords(operands)] },
  { names: 'isql isql-fb tsql', options: 'i|script=' },
  {
    names: 'pg_dump pg_dumpall mysqldump mariadb-dump',
    options: 'f|file|r|result-file|output= h= U= u= d= p? t=',
    statements: () => undefined,
  },
  {
    names: 'sqlplus sqlcl',
    options: '',
    statements: (operands) => operands.filter(({ text }) => text.startsWith('@')),
  },
];

function toProgram({ names, options: definitions, style, statements = () => [] }: Client): Program {
  const read = optionReader(definitions, style);
  const texts = (options: Options) => {
    const operands = statements(options.operands);
    return operands && [...options.values('sql'), ...operands];
  };
  return {
    names,
    inspect(invocation, report) {
      const options = read(invocation.args);
      if (options.has('help', 'version', '?')) return;
      connectsToServer(invocation, report);
      for (const path of options.values('output')) report.writes(path);
      const given = texts(options);
      if (!given) return;
      for (const text of given) report.evaluates('sql', text);
      for (const path of options.values('script')) if (path.text !== '-') report.evaluatesFile('sql', path);
      report.evaluatesInput('sql');
    },
    readOnly({ args, input }) {
      const options = read(args);
      const given = texts(options) ?? [];
      if (input || options.has('script', 'output') || given.length === 0) return false;
      return given.every(({ text, known }) => known && onlyReads(text));
    },
  };
}

/** A statement typed where a shell command belongs, as in `ssh db DROP TABLE t`. */
const statementAsProgram: Program = {
  names: statementPrograms.join(' '),
  inspect({ name, args }, report) {
    report.evaluates('sql', joinWords([name, ...args]));
  },
};

const readAdmin = optionReader(
  'h|host= p|port? P= U|username= u|user= S|socket= d|dbname= maintenance-db= c|clean F= j= n= t= L= l|list',
);

function administer(invocation: Invocation, report: Report): void {
  const { program, args } = invocation;
  const options = readAdmin(args);
  if (options.has('help', 'version', 'V', '?')) return;
  connectsToServer(invocation, report);
  const { operands } = options;
  const name = operands.at(-1)?.text ?? '';
  const drop = (what: string, cause?: Word) =>
    report.danger('database.drop', `Drops the ${what}; this cannot be undone.`, cause && [cause]);

  if (program === 'dropdb') drop(`database ${name} and all the data in it`);
  else if (program === 'dropuser') drop(`database user ${name}`);
  else if (program === 'pg_dropcluster') drop(`PostgreSQL cluster ${name} and all its databases`);
  else if (program === 'pg_restore') {
    const clean = options.find('clean');
    if (!clean || !options.has('dbname') || options.has('list')) return;
    const reason = `Drops the objects of ${options.value('dbname')?.text ?? 'the database'} and restores them from a dump.`;
    report.danger('database.reset', reason, [clean.word]);
  } else {
    const verb = operands.find(({ text }) => text.toLowerCase() === 'drop');
    if (verb) drop(`database ${name} and all the data in it`, verb);
  }
}

export const sqlClients: readonly Program[] = [
  ...clients.map(toProgram),
  statementAsProgram,
  {
    names: 'dropdb dropuser pg_dropcluster pg_restore mysqladmin mariadb-admin',
    inspect: administer,
  },
];
