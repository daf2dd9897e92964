/** ORMs and migration programs, whose resets drop a database without a word of SQL. */
import type { Invocation, Word } from '../../invocation.js';
import type { Language, Program, Report } from '../../program.js';
import { judgeProductionMigration } from './production.js';

interface Framework {
  readonly names: string;
  /** Each entry lists patterns that must all be among the arguments, in any order. */
  readonly resets: readonly string[];
  /** The subcommands for what it hosts in a cloud, which `delete` follows. */
  readonly hosts?: RegExp;
  /** Subcommands that run code: their next operand, the value of `-c`, or their input. */
  readonly consoles?: Readonly<Record<string, Language>>;
}

const frameworks: readonly Framework[] = [
  {
    names: 'rails rake hanami',
    resets: [
      'db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)?',
      'db:migrate VERSION=0',
      'db drop|reset',
    ],
    consoles: { runner: 'ruby', r: 'ruby', console: 'ruby', c: 'ruby', dbconsole: 'sql', db: 'sql' },
  },
  {
    names: 'manage.py django-admin django-admin.py',
    resets: ['flush|reset_db|reset_schema|drop_test_database', 'migrate zero'],
    consoles: { shell: 'python', shell_plus: 'python', dbshell: 'sql' },
  },
  {
    names: 'prisma',
    resets: ['migrate reset', 'db push --force-reset|--accept-data-loss'],
    consoles: { execute: 'sql' },
  },
  { names: 'sequelize sequelize-cli', resets: ['db:drop|db:migrate:undo:all|db:seed:undo:all'] },
  { names: 'knex', resets: ['migrate:rollback --all'] },
  {
    names: 'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm',
    resets: ['schema:drop|schema:fresh|migration:fresh'],
    consoles: { query: 'sql' },
  },
  { names: 'drizzle-kit', resets: ['drop', 'push --force'] },
  {
    names: 'artisan sail ace',
    resets: ['(migrate|migration):(fresh|reset|refresh)|db:(wipe|truncate)'],
  },
  {
    names: 'console symfony doctrine',
    resets: ['doctrine:(database|schema):drop|d:[ds]:d|orm:schema-tool:drop|doctrine:fixtures:load'],
    consoles: { 'dbal:run-sql': 'sql', 'doctrine:query:sql': 'sql' },
  },
  { names: 'flyway', resets: ['clean'] },
  { names: 'liquibase', resets: ['drop-?[aA]ll'] },
  {
    names: 'mvn mvnw gradle gradlew gradlew.bat',
    resets: ['flyway:clean|(\\S*:)?flywayClean|liquibase:dropAll|(liquibaseD|d)ropAll'],
  },
  { names: 'alembic flask', resets: ['downgrade base'] },
  { names: 'mix', resets: ['ecto\\.(drop|reset),?', 'ecto\\.rollback --all'] },
  { names: 'dotnet dotnet-ef', resets: ['database drop', 'database update 0'] },
  { names: 'diesel sqlx', resets: ['database|db drop|reset', 'migration revert|redo --all'] },
  { names: 'sea-orm-cli', resets: ['migrate fresh|reset|refresh'] },
  { names: 'supabase', resets: ['db reset'], hosts: /^(?:projects|branches|functions|storage|sso|domains)$/ },
  { names: 'migrate', resets: ['drop', 'down --?all'] },
  { names: 'dbmate', resets: ['drop'] },
  { names: 'atlas', resets: ['schema clean'] },
  { names: 'wp', resets: ['db drop|reset|clean', 'site empty'], consoles: { query: 'sql' } },
  { names: 'drush', resets: ['sql[:-]drop'], consoles: { 'sql:query': 'sql', 'sql-query': 'sql', sqlq: 'sql' } },
];

const dryRun = /^(?:--help|-h|help|--dry-run|--pretend|--dump-sql|--sql|--plan|-T|--tasks|-D|--describe|--append)$/;

function toProgram({ names, resets, hosts, consoles = {} }: Framework): Program {
  let patterns: RegExp[][] | undefined;
  const languages = new Map(Object.entries(consoles));
  return {
    names,
    inspect(invocation, report) {
      patterns ??= resets.map((reset) => reset.split(' ').map((part) => new RegExp(`^(?:${part})$`)));
      const { args } = invocation;
      if (args.some(({ text }) => dryRun.test(text))) return;
      for (const parts of patterns) {
        const cause = parts.flatMap((part) => args.find(({ text }) => part.test(text)) ?? []);
        if (cause.length < parts.length || isArgument(cause[0], args)) continue;
        const spelled = [invocation.program, ...cause.map(({ text }) => text)].join(' ');
        const reason = `Wipes the database's tables or their data (${spelled}); this cannot be undone.`;
        report.danger('database.reset', reason, cause);
      }
      judgeProductionMigration(invocation, report);
      const noun = hosts ? args.findIndex(({ text }) => hosts.test(text)) : -1;
      if (noun >= 0 && /^(?:delete|rm|remove)$/.test(args[noun + 1]?.text ?? '')) {
        const reason = `Deletes hosted ${args[noun]?.text} through ${invocation.program}; this cannot be undone.`;
        report.danger('infrastructure.cloud-delete', reason, args.slice(noun, noun + 2));
      }
      const at = args.findIndex(({ text }) => languages.has(text));
      const language = languages.get(args[at]?.text ?? '');
      if (language) openConsole(language, args.slice(at + 1), invocation, report);
    },
  };
}

const takesNames = /^(?:test|generate|g|new|create|startapp|revision|makemigrations|-m|--name|-k|make:\w+)$/;

/** In `manage.py test flush` the word names a test, not a subcommand. */
const isArgument = (word: Word | undefined, args: readonly Word[]): boolean =>
  word !== undefined &&
  !word.text.includes(':') &&
  takesNames.test(args[args.indexOf(word) - 1]?.text ?? '') &&
  args[args.indexOf(word) - 2]?.text[0] !== '-';

function openConsole(language: Language, rest: readonly Word[], { input }: Invocation, report: Report): void {
  for (const word of rest) {
    const text = word.text.replace(/^--command=/, '');
    if (/^[\w./-]+\.(?:rb|py|sql)$/.test(text)) report.evaluatesFile(language, word);
    else if (!text.startsWith('-')) report.evaluates(language, { ...word, text });
  }
  if (input) report.evaluatesInput(language);
}

export const migrationPrograms: readonly Program[] = frameworks.map(toProgram);
