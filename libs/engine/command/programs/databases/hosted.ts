/** The database commands of cloud and hosting programs, whose other commands are judged with their provider. */
import type { Invocation } from '../../invocation.js';
import type { Report } from '../../program.js';

/** The subcommands that take SQL, as an argument or as input. */
const runsSql =
  /^(?:query|execute|shell|sql|psql|connect|pg:psql|execute-sql|execute-statement|start-query-execution|ddl)$/;
const resets = /^heroku pg:reset\b/;

export function judgeHostedDatabase({ program, args }: Invocation, report: Report): void {
  const words = args.filter(({ text }) => !text.startsWith('-'));
  if (args.some(({ text }) => /^(?:-h|--help|--dry[-_]run)$/.test(text))) return;
  if (resets.test([program, ...words.slice(0, 2).map(({ text }) => text)].join(' '))) {
    report.danger('database.reset', 'Wipes the whole database; this cannot be undone.', words.slice(0, 2));
  }
  if (!words.slice(0, 5).some(({ text }) => runsSql.test(text))) return;
  for (const word of args) {
    const text = word.text.replace(/^--[\w-]+=/, '');
    if (text.endsWith('.sql')) report.evaluatesFile('sql', { ...word, text });
    else if (/\s/.test(text)) report.evaluates('sql', { ...word, text });
  }
  report.evaluatesInput('sql');
}
