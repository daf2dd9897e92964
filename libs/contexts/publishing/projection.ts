/** Indexes revisions and the parts of files. Their text stays in the log. */
import { on, type Projection } from '#platform';
import { digestOf } from './documents.js';
import { filePartStored, policyPublished } from './events.js';
import { originOf } from './repository.js';

export const publishingProjection: Projection = {
  tables: ['policy_revisions', 'policy_file_parts'],
  handlers: [
    on(policyPublished, ({ db }, { seq, data }) =>
      db
        .insertInto('policy_revisions')
        .values({ revision: data.revision, layer: originOf(data.fleet), seq, digest: digestOf(data) })
        .execute(),
    ),
    on(filePartStored, ({ db }, { seq, data }) =>
      db.insertInto('policy_file_parts').values({ digest: data.digest, seq }).execute(),
    ),
  ],
};
