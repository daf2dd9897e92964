/** Tells a migration of a production database from one of the developer's own, by what the command calls it. */
import type { Invocation } from '../../invocation.js';
import type { Report } from '../../program.js';

const PRODUCTION = /(?:^|[^a-z])prod(?:uction)?(?![a-z])/i;
const CHOOSES_DATABASE =
  /^(?:\w*_)?(?:ENV|ENVIRONMENT|(?:DATABASE|DB|POSTGRES|DIRECT)_(?:URL|URI|HOST)|SETTINGS_MODULE)$/;
const CHOOSING_OPTION = /^(?:-e|--(?:env|environment|url|database|database-url|settings))$/;
const CHANGES_DATA =
  /^(?:(?:db|migration|doctrine:migrations|ecto)[:.])?(?:migrate(?::(?:up|down|latest|redo|undo|rollback))?|rollback|seed(?::\w+)?|loaddata|upgrade|downgrade)$|^migration:(?:run|revert)$/;
const ONLY_SHOWS = /^(?:status|diff|info|list|create|new|--check|--create-only)$/;

export function judgeProductionMigration({ program, args, env }: Invocation, report: Report): void {
  const verb = args.find(({ text }) => CHANGES_DATA.test(text));
  if (!verb || args.some(({ text }) => ONLY_SHOWS.test(text))) return;
  const inArguments = args.some(({ text }, at) => {
    const [name = '', value] = text.includes('=') ? text.split('=', 2) : [args[at - 1]?.text, text];
    return (CHOOSING_OPTION.test(name) || CHOOSES_DATABASE.test(name)) && PRODUCTION.test(value ?? '');
  });
  if (!inArguments && ![...env].some(([name, { text }]) => CHOOSES_DATABASE.test(name) && PRODUCTION.test(text)))
    return;
  report.danger(
    'data.overwrite',
    `Changes the schema or the data of a production database (${program} ${verb.text}).`,
    [verb],
  );
}
