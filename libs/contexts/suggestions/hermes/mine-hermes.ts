/** Mines a Hermes `state.db`. It has no record of approvals, so these are implied: yolo and smart runs count too. */
import type { Database } from 'node-sqlite3-wasm';
import type { Policy } from '#engine';
import { mine } from '../mining/miner.js';
import { dayLength, type Prompt } from '../mining/prompt.js';
import { rank, windowOf, type Proposal } from '../mining/ranking.js';
import { withSnapshot } from './snapshot.js';
import { terminalCalls } from './transcript.js';

interface Terms {
  readonly policy: Policy;
  readonly now: number;
  /** 0 or less for all history. */
  readonly days: number;
  readonly minCount: number;
}

const messages = `
  select session_id, role, tool_call_id, timestamp, cast(tool_calls as text) as tool_calls,
    case role when 'tool' then cast(content as text) end as content
  from messages
  where role = 'tool' or (role = 'assistant' and tool_calls is not null)
  order by id`;

function* promptsIn(database: Database, { policy, now, days }: Terms): Generator<Prompt> {
  const since = days > 0 ? now - days * dayLength : -Infinity;
  const statement = database.prepare(messages);
  try {
    let seq = 0;
    for (const { command, at, answer } of terminalCalls(statement.iterate())) {
      // A denial is never too old to count.
      if (at < since && answer !== 'denied') continue;
      yield { seq: ++seq, at, fleet: null, policy, request: { action: { kind: 'command', command } }, answer };
    }
  } finally {
    statement.finalize();
  }
}

export async function mineHermes(path: string, terms: Terms): Promise<Proposal[]> {
  try {
    const mined = await withSnapshot(path, (database) => mine(() => promptsIn(database, terms), terms.now));
    return rank(mined, windowOf(terms.now, 0, terms.minCount)).map(({ proposal }) => proposal);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    throw new Error(
      `Cannot read ${path} as a Hermes session database: ${reason}. Hermes keeps it at ~/.hermes/state.db.`,
      {
        cause: error,
      },
    );
  }
}
