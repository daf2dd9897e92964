/** ORMs and migration programs, whose resets drop a database without a word of SQL. */
import type { Invocation, Word } from '../../invocation.js';
import type { Language, Report, Program } from '../../program.js';

interface Framework {
  readonly programs: string;
  /** Each entry lists patterns that must all be among the arguments, in any order. */
  readonly resets: readonly string[];
  /** The subcommands for what it hosts in a cloud, which `delete` follows. */
  readonly hosts?: RegExp;
  /** Subcommands that run code: their next operand, the value of `-c`, or their input. */
  readonly consoles?: Readonly<Record<string, Language>>;
}

const frameworks: readonly Framework[] = [
  {
    programs: 'rails rake hanami',
    resets: [
      'db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)?',
      'db:migrate VERSION=0',
      'db drop|reset',
    ],
    consoles: { runner: 'ruby', r: 'ruby', console: 'ruby', c: 'ruby', dbconsole: 'sql', db: 'sql' },
  },
  {
    programs: 'manage.py django-admin django-admin.py',
    resets: ['flush|reset_db|reset_schema|drop_test_database', 'migrate zero'],
    consoles: { shell: 'python', shell_plus: 'python', dbshell: 'sql' },
  },
  {
    programs: 'prisma',
    resets: ['migrate reset', 'db push --force-reset|--accept-data-loss'],
    consoles: { execute: 'sql' },
  },
  { programs: 'sequelize sequelize-cli', resets: ['db:drop|db:migrate:undo:all|db:seed:undo:all'] },
  { programs: 'knex', resets: ['migrate:rollback --all'] },
  {
    programs: 'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm',
    resets: ['schema:drop|schema:fresh|migration:fresh'],
    consoles: { query: 'sql' },
  },
  { programs: 'drizzle-kit', resets: ['drop', 'push --force'] },
  {
    programs: 'artisan sail ace',
    resets: ['(migrate|migration):(fresh|reset|refresh)|db:(wipe|truncate)'],
  },
  {
    programs: 'console symfony doctrine',
    resets: ['doctrine:(database|schema):drop|d:[ds]:d|orm:schema-tool:drop|doctrine:fixtures:load'],
    consoles: { 'dbal:run-sql': 'sql', 'doctrine:query:sql': 'sql' },
  },
  { programs: 'flyway', resets: ['clean'] },
  { programs: 'liquibase', resets: ['drop-?[aA]ll'] },
  {
    programs: 'mvn mvnw gradle gradlew gradlew.bat',
    resets: ['flyway:clean|(\\S*:)?flywayClean|liquibase:dropAll|(liquibaseD|d)ropAll'],
  },
  { programs: 'alembic flask', resets: ['downgrade base'] },
  { programs: 'mix', resets: ['ecto\\.(drop|reset),?', 'ecto\\.rollback --all'] },
  { programs: 'dotnet dotnet-ef', resets: ['database drop', 'database update 0'] },
  { programs: 'diesel sqlx', resets: ['database|db drop|reset', 'migration revert|redo --all'] },
  { programs: 'sea-orm-cli', resets: ['migrate fresh|reset|refresh'] },
  { programs: 'supabase', resets: ['db reset'], hosts: /^(?:projects|branches|functions|storage|sso|domains)$/ },
  { programs: 'migrate', resets: ['drop', 'down --?all'] },
  { programs: 'dbmate', resets: ['drop'] },
  { programs: 'atlas', resets: ['schema clean'] },
  { programs: 'wp', resets: ['db drop|reset|clean', 'site empty'], consoles: { query: 'sql' } },
  { programs: 'drush', resets: ['sql[:-]drop'], consoles: { 'sql:query': 'sql', 'sql-query': 'sql', sqlq: 'sql' } },
];

const dryRun = /^(?:--help|-h|help|--dry-run|--pretend|--dump-sql|--sql|--plan|-T|--tasks|-D|--describe|--append)$/;

function toProgram({ programs, resets, hosts, consoles = {} }: Framework): Program {
  let patterns: RegExp[][] | undefined;
  const languages = new Map(Object.entries(consoles));
  return {
    programs: programs.split(' '),
    inspect(invocation, report) {
      patterns ??= resets.map((reset) => reset.split(' ').map((part) => new RegExp(`^(?:${part})$`)));
      const { args } = invocation;
      if (args.some(({ text }) => dryRun.test(text))) return;
      for (const parts of patterns) {
        const cause = parts.flatMap((part) => args.find(({ text }) => part.test(text)) ?? []);
        if (cause.length < parts.length || isArgument(cause[0], args)) continue;
        const spelled = [invocation.program, ...cause.map(({ text }) => text)].join(' ');
        report.danger(
          'database.reset',
          `Wipes the database's tables or their data (${spelled}); this cannot be undone.`,
          cause,
        );
      }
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
