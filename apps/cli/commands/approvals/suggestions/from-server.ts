/** A server's suggestions, mined afresh for each list. */
import type { Client } from '#client';
import type { SuggestionRun } from '#contract';
import { connect } from '../../../connection.js';
import { pollUntil } from '../../../jobs.js';
import { note } from '../../../output.js';
import { layerName, type Chosen, type Source, type SuggestOptions } from './source.js';

const quietWait = 5000;
const workerWait = 60_000;
const maxLimit = 1000;

/** Gives the run back still pending if no worker takes it up. */
async function mined({ suggestions }: Client): Promise<SuggestionRun> {
  const { id } = await suggestions.mine();
  let hasTold = false;
  return pollUntil(
    () => suggestions.run(id),
    ({ status }, waited) => {
      if (status !== 'running' && (status !== 'pending' || waited > workerWait)) return true;
      if (!hasTold && waited > quietWait) {
        note(status === 'running' ? 'Mining the history…' : 'Waiting for a worker to mine the history…');
        hasTold = true;
      }
      return false;
    },
  );
}

const idsOf = (chosen: readonly Chosen[]) => chosen.flatMap(({ id }) => id ?? []);

export function fromServer(server: { url: string; key?: string }, options: SuggestOptions): Source {
  if (options.policy !== undefined)
    throw new Error("--policy goes with --db. A server's suggestions follow its own policy.");
  const { days, minCount, limit, fleet } = options;
  const client = connect();
  return {
    identity: `${server.url} ${server.key}`,
    db: null,
    policy: `the server at ${server.url}`,
    flags: [],

    async list() {
      const { status } = await mined(client);
      const list = await client.suggestions.list({
        days,
        min_count: minCount,
        limit: Math.min(limit, maxLimit),
        fleet,
      });
      if (status === 'done') return list;
      const trouble =
        status === 'pending'
          ? 'No worker has started on the history. Is "gatehouse worker" running?'
          : "Mining failed; the worker's log says why.";
      if (list.mined_at === null) throw new Error(trouble);
      note(`${trouble} This list is from ${list.mined_at}.`);
      return list;
    },

    async apply(chosen) {
      const { applied, allowlist_size, revision } = await client.suggestions.apply(idsOf(chosen));
      const patterns = applied.map((each) => ({
        pattern: each.pattern,
        place: `${layerName(each.fleet)} (revision ${each.revision})`,
      }));
      return { patterns, allowlistSize: allowlist_size, revision };
    },

    dismiss: (chosen) => client.suggestions.dismiss(idsOf(chosen)),
  };
}
