/** Tells SQL that only reads, for `approvals.default: ask`. */
import { nameSet } from '../name-lists.js';
import { tokenise, type Statement } from './tokens.js';

const queries = nameSet('SELECT SHOW DESCRIBE DESC EXPLAIN WITH VALUES TABLE');
const changes = nameSet('INSERT UPDATE DELETE MERGE INTO DROP TRUNCATE CREATE ALTER ANALYZE ANALYSE');
/** Any other function might have an effect, as `setval` and `pg_terminate_backend` do. */
const beforeGroup = nameSet(
  'COUNT SUM AVG MIN MAX NOW COALESCE LOWER UPPER LENGTH ROUND CAST VERSION DATE IN AS FROM JOIN ON AND OR NOT EXISTS WHERE SELECT OVER USING',
);
const listings = /^(?:\\(?:d[a-zA-Z]*|l)\+?|\.(?:tables|schema|indexes|databases))(?:\s[\w\s.*"]*)?$/;

/** Whether the text only queries, in every client's way of reading it. */
export const onlyReads = (text: string): boolean =>
  listings.test(text) ||
  (['standard', 'mysql'] as const).every((dialect) => {
    const { statements, directives } = tokenise(text, dialect);
    return directives.length === 0 && statements.every(isQuery);
  });

const isQuery = ({ tokens, levels, executed }: Statement): boolean =>
  !executed &&
  queries.has(tokens[0]?.key ?? '') &&
  levels.every((level) =>
    level.every(
      ({ key, kind }, at) => !changes.has(key) && (!level[at + 1]?.inner || kind === 'symbol' || beforeGroup.has(key)),
    ),
  );
