/** The ways in which a database loses its data. */
import { rule } from '../rules.js';

const loss = (name: string, summary: string) => rule('database', name, summary, { outward: true });

export const databaseRules = {
  drop: loss('drop', 'Drops a database, table, column, collection, index or other object.'),
  truncate: loss('truncate', 'Empties a table with TRUNCATE.'),
  deleteAll: loss('delete-all', 'Deletes rows, documents or keys with no condition, or one that is always true.'),
  updateAll: loss('update-all', 'Updates rows or documents with no condition, or one that is always true.'),
  flush: loss('flush', 'Erases every key of a cache or key-value store.'),
  reset: loss('reset', 'Resets a database through an ORM, a migration tool or a restore.'),
};
