/** The loading, empty and error states that every page has. */
import './states.css';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CloudAlert, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { visible } from '#contract';
import { Button } from './button.js';
import { Failure, ShowsFailure } from './failure.js';
import { Notice } from './surfaces.js';

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      {[0, 1, 2, 3].map((line) => (
        <div key={line} />
      ))}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

interface QueryState<Data> {
  data: Data | undefined;
  error: Error | null;
  dataUpdatedAt: number;
  errorUpdatedAt: number;
  isFetching: boolean;
  isFetchNextPageError?: boolean;
  refetch: () => Promise<unknown>;
}

/** A query forgets its error while it tries again, but the failure stands until an attempt succeeds. */
export function useLastError({ error, errorUpdatedAt, dataUpdatedAt }: QueryState<unknown>): Error | null {
  const [last, setLast] = useState(error);
  if (error && error !== last) setLast(error);
  return error ?? (errorUpdatedAt > dataUpdatedAt ? last : null);
}

/** Shows a query's data once there is some. When a later refresh fails, the data stays, marked as out of date. */
export function Loaded<Data>({ query, children }: { query: QueryState<Data>; children: (data: Data) => ReactNode }) {
  const error = useLastError(query);
  const data = error && query.dataUpdatedAt === 0 ? undefined : query.data;
  const retry = (
    <Button busy={query.isFetching} onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  if (data === undefined) {
    if (!error) return <Loading />;
    return (
      <ShowsFailure error={error} role="alert">
        <Empty icon={CloudAlert} title="This could not be loaded" action={retry}>
          {visible(error.message)}
        </Empty>
      </ShowsFailure>
    );
  }
  return (
    <>
      {error && !query.isFetchNextPageError && (
        <ShowsFailure error={error}>
          <Notice tone="ask" actions={retry}>
            This may be out of date. {visible(error.message)}
          </Notice>
        </ShowsFailure>
      )}
      {children(data)}
    </>
  );
}

export function LoadMore({ query }: { query: UseInfiniteQueryResult }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="load-more stack">
      {query.isFetchNextPageError && <Failure error={query.error} />}
      <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        Show more
      </Button>
    </div>
  );
}
