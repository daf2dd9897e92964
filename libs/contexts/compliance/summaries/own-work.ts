/** Counts the asks that ruleset 2 would not have made, because they were only about the agent's own work. */
import { sql } from 'kysely';
import { MAX_FINDINGS } from '#engine';
import { fromEvents, type Db, type Span } from '#platform';
import { inFleet } from '#tenancy';
import { itsEvent } from '../decisions/repository.js';
import { within } from '../log/span.js';
import { examplesShown } from './monitored-findings.js';

export interface OwnWork {
  readonly asks: number;
  readonly latest: readonly number[];
}

const wouldBeCleared = '$.findings[*] ? (exists(@.own_work) && !exists(@.cleared))';

/** A built-in finding that was only monitored would ask in its turn after the switch. */
const wouldStillAsk =
  '$.findings[*] ? (!exists(@.own_work) && (!exists(@.cleared) || (@.cleared.by == "monitor" && @.source == "builtin")))';

/** A full list of findings may have left some out. */
const isOnlyOwnWork = sql`jsonb_path_exists(data, ${wouldBeCleared}) and not jsonb_path_exists(data, ${wouldStillAsk})
  and jsonb_array_length(data->'findings') < ${MAX_FINDINGS}`;

export const countOwnWork = (db: Db, part: Span, fleet: string | null): Promise<OwnWork> =>
  db
    .selectFrom('decisions')
    .select(sql<number>`count(*)`.as('asks'))
    .select(
      sql<number[]>`coalesce(to_json((array_agg(seq order by seq desc))[1:${sql.lit(examplesShown)}]), '[]')`.as(
        'latest',
      ),
    )
    .where(within(part))
    .where(inFleet(fleet))
    .where('verdict', '=', sql.lit('ask'))
    .where(fromEvents<boolean>(itsEvent, isOnlyOwnWork))
    .executeTakeFirstOrThrow();
