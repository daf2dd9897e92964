/** The one row in which the database remembers where it last ran, beside where it runs now. */
import type { Database } from '../database/database.js';

interface Server {
  /** Changes when a dump is restored. */
  readonly origin: string | null;
  /** Changes when a standby is promoted. */
  readonly timeline: string | null;
  /** Commits wait for a standby. */
  readonly synchronous: boolean;
}

export interface DatabaseState extends Server {
  /** Copies of the database keep it. */
  readonly id: string;
  readonly marks_token: string | null;
  readonly lost_at: Date | null;
  /** `server` changes with either of those, and with every restart. */
  readonly now: Server & { readonly origin: string; readonly server: string };
}

const read = {
  name: 'read_database_state',
  text: `select id, origin, timeline, synchronous, marks_token, lost_at, to_json(describe_server()) as now
    from database_state`,
};

const create = {
  name: 'create_database_state',
  text: 'insert into database_state default values on conflict do nothing',
};

const save = {
  name: 'save_database_state',
  text: `update database_state set origin = now.origin, timeline = now.timeline, synchronous = now.synchronous, marks_token = $2
    from describe_server() as now where now.server = $1`,
};

const noteLoss = { name: 'note_loss', text: 'update database_state set lost_at = now()' };

export async function readState(database: Database): Promise<DatabaseState> {
  const [state] = await database.call<DatabaseState>(read, []);
  if (state) return state;
  await database.call(create, []);
  return readState(database);
}

/** Records that the server of `state` has been checked. If another has taken its place, that one stays unchecked. */
export async function saveState(database: Database, state: DatabaseState, token = state.marks_token): Promise<void> {
  const fields = ['origin', 'timeline', 'synchronous'] as const;
  if (token === state.marks_token && fields.every((field) => state[field] === state.now[field])) return;
  await database.call(save, [state.now.server, token]);
}

export async function saveTimeOfLoss(database: Database): Promise<void> {
  await database.call(noteLoss, []);
}

/** It is a restored dump, or a promoted standby that commits did not wait for. */
export const mayLackCommits = ({ origin, timeline, synchronous, now }: DatabaseState): boolean =>
  origin !== null && (origin !== now.origin || (timeline !== now.timeline && !synchronous));
