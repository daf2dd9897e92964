/** The identity settings in force. */
import { on, type Db, type Projection } from '#platform';
import { identityChanged, type StoredSettings } from './events.js';

export type Settings = StoredSettings & { readonly revision: number };

const unset: Settings = { revision: 0, workloads: [], separation_of_duties: false };

export async function findSettings(db: Db): Promise<Settings> {
  const row = await db.selectFrom('identity_settings').select(['revision', 'settings']).executeTakeFirst();
  return row ? { ...row.settings, revision: row.revision } : unset;
}

export const settingsProjection: Projection = {
  tables: ['identity_settings'],
  handlers: [
    on(identityChanged, async ({ db }, { data }) => {
      const settings = JSON.stringify(data);
      await db
        .insertInto('identity_settings')
        .values({ revision: 1, settings })
        .onConflict((conflict) =>
          conflict
            .column('tenant_id')
            .doUpdateSet((eb) => ({ settings, revision: eb('identity_settings.revision', '+', 1) })),
        )
        .execute();
    }),
  ],
};
