/** Database drivers and ORMs, whose method names are much alike from one language to the next. */
import type { RuleId } from '../rules.js';
import { needing, type CallHandler, type Call, type Library } from './language.js';
import type { ScriptEffects } from './script-effects.js';
import { choicesOf } from './values.js';

const destructiveWord = /\b(?:drop|truncate|delete|update)\s/i;
/** Such a word, or a way to build one. */
const mayBeDestructive = /drop|truncate|delete|update|["']\s*[+.%"']|\\[\dxuN]|join/i;
const startsAsSql =
  /^\s*(?:--|\/\*|(?:drop|truncate|delete|update|alter|with|begin|create|insert|select|set|use|do|pragma)\b)/i;
const mongoHandle = /^db\b|mongo|[cC]ollection/;
const wholeModel = /^[A-Z]\w*(?:\.(?:all|unscoped)(?:\(\))?)?$|\.objects(?:\.all\(\))?$|\.query(?:\(\))?$/;
/** A database that lives only in the script's own memory has nothing to lose. */
const inMemory = /:memory:|sqlite:\/\/["']/;

const runsSql: CallHandler = ({ args }, script) => {
  for (const sql of args.slice(0, 2).flatMap(choicesOf)) {
    if (!sql.textual || !startsAsSql.test(sql.text) || !destructiveWord.test(sql.text)) continue;
    if (!script.mentions(inMemory)) script.evaluate('sql', sql);
  }
};

const loses =
  (rule: RuleId, reason: string, applies: (call: Call, script: ScriptEffects) => boolean = () => true): CallHandler =>
  (call, script) => {
    if (!applies(call, script) || script.mentions(inMemory)) return;
    const owner = call.receiver?.name?.replace(/\.(?:objects|all|query)\b.*/, '');
    script.danger(
      rule,
      `${reason.replace('%s', owner === undefined || owner.startsWith('?') ? 'a collection' : owner)}; this cannot be undone.`,
    );
  };

const onMongo = ({ receiver }: Call, script: ScriptEffects) =>
  script.invocation.program.startsWith('mongo') || mongoHandle.test(receiver?.name ?? '');
const onWholeModel = ({ receiver, args }: Call) => args.length === 0 && wholeModel.test(receiver?.name ?? '');
const unfiltered = ({ args: [filter], named }: Call) => (filter ? filter.entries?.size === 0 : named.size === 0);
const unfilteredOnMongo = (call: Call, script: ScriptEffects) =>
  call.args.length > 0 && unfiltered(call) && onMongo(call, script);

const dropsByCommand = loses('database.drop', 'Drops a database or collection', ({ named }) =>
  ['drop', 'dropDatabase'].some((key) => named.has(key)),
);

export const databaseCalls: Library = {
  '.execute .executescript .executemany .execute_batch .exec_driver_sql .exec_query .query .exec .run .prepare .do .raw .sql .unsafe .$executeRaw .$executeRawUnsafe .$queryRawUnsafe mysqli_query pg_query':
    needing([mayBeDestructive], runsSql),
  '.dropDatabase .drop_database': loses('database.drop', 'Drops a whole database'),
  '.dropCollection .drop_collection .dropAllUsers .dropUser': loses(
    'database.drop',
    'Drops a collection or user of %s',
  ),
  '.drop .dropIndex .dropIndexes': loses(
    'database.drop',
    'Drops %s or its indexes',
    (call, script) => call.named.size === 0 && onMongo(call, script),
  ),
  '.runCommand .adminCommand': dropsByCommand,
  '.drop_all': loses('database.reset', 'Drops every table that the ORM knows'),
  '.flushall .flushdb .flushAll .flushDb': loses('database.flush', 'Erases every key of a Redis database'),
  '.deleteMany .delete_many': loses('database.delete-all', 'Deletes every record of %s', unfiltered),
  '.remove': loses('database.delete-all', 'Deletes every document of %s', unfilteredOnMongo),
  '.updateMany .update_many': loses('database.update-all', 'Overwrites values in every document of %s', unfiltered),
  '.delete_all .destroy_all': loses('database.delete-all', 'Deletes every row of %s', onWholeModel),
  '.delete': loses(
    'database.delete-all',
    'Deletes every row of %s',
    (call) => onWholeModel(call) && /\.(?:objects|query)\b/.test(call.receiver?.name ?? ''),
  ),
  '.update_all': loses('database.update-all', 'Overwrites values in every row of %s', (call) =>
    onWholeModel({ ...call, args: [] }),
  ),
};
