/** What one search found. The list keeps its first row, so that new decisions never move what is being read. */
import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { useId, useRef } from 'react';
import { useLocation } from 'react-router';
import type { DecisionCount } from '#client';
import { Button } from '../design/button.js';
import { count, number } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { Table } from '../design/table.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { columnsOf } from './columns.js';
import { erasedNote } from './erased.js';
import { queryOf, type Filters } from './filters.js';
import { useSavedScrollPosition, useScrollPosition } from './scroll-position.js';

const pageSize = 50;
const largestPage = 1000;
const refreshEvery = 30_000;

function tally(shown: number, hasMore: boolean, hasNewer: boolean, all?: DecisionCount): string {
  if (!hasMore && !hasNewer) return `${count(shown, 'decision')}.`;
  if (!all || all.count <= shown) return `Showing ${count(shown, 'decision')}. There may be more.`;
  const total = count(all.count, 'decision');
  return `Showing ${number(shown)} of ${all.exact ? total : `at least ${total}: counting stopped there`}.`;
}

export function Results({ filters, onRefresh }: { filters: Filters; onRefresh: () => void }) {
  const { api } = useSession();
  const { search } = useLocation();
  // Its own key, so that it never shows rows from the cache, which may have been erased since.
  const key = ['decisions', 'search', useId()];
  const earlier = useSavedScrollPosition();
  const top = useRef(earlier?.top);
  const firstSize = Math.min(Math.max(earlier?.rows ?? 0, pageSize), largestPage);

  const found = usePages(
    key,
    async (after) => {
      const paging = after ? { after, limit: pageSize } : { after: top.current && top.current + 1, limit: firstSize };
      const page = await api.decisions.search({ ...queryOf(filters), ...paging });
      top.current ??= page.items[0]?.seq;
      return page;
    },
    refreshEvery,
  );
  const { data: extent } = useQuery({
    queryKey: [...key, 'extent'],
    queryFn: async () => {
      const after = top.current;
      const [all, newer] = await Promise.all([
        api.decisions.count(queryOf(filters)),
        after === undefined ? undefined : api.decisions.search({ ...queryOf(filters), after, order: 'asc', limit: 1 }),
      ]);
      return { all, hasNewer: Boolean(newer?.items.length) };
    },
    enabled: found.data !== undefined,
    refetchInterval: refreshEvery,
  });
  const { table, open } = useScrollPosition(found, earlier);

  const empty = found.hasNextPage ? (
    <Empty icon={SearchX} title="No match so far">
      Only the newest part of the log has been searched. Show more to go further back.
    </Empty>
  ) : (
    <Empty icon={SearchX} title="No decision matches">
      Try fewer filters, or a longer span.
    </Empty>
  );
  return (
    <div ref={table} className="stack tight">
      <div className="tally">
        <p className="faint" role="status">
          {found.data && tally(found.data.length, found.hasNextPage, extent?.hasNewer ?? false, extent?.all)}{' '}
          {extent && erasedNote(extent.all.erased)}
        </p>
        {extent?.hasNewer && (
          <Button look="quiet" onClick={onRefresh}>
            Show newer
          </Button>
        )}
      </div>
      <Card flush>
        <Loaded query={found}>
          {(rows) => (
            <Table
              label="Decisions"
              rows={rows}
              columns={columnsOf(search, open)}
              keyOf={({ id }) => id}
              empty={empty}
            />
          )}
        </Loaded>
        <LoadMore query={found} />
      </Card>
    </div>
  );
}
