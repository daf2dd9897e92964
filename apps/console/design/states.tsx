/** The loading, empty and error states that every page has. */
import './states.css';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CloudAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { visible } from '#contract';
import { Button } from './button.js';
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

/** Why a change was refused, if it was. */
export function Failure({ error }: { error?: Error | null }) {
  return error && <Notice tone="deny">{visible(error.message)}</Notice>;
}

interface Answerable<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => Promise<unknown>;
}

/** Shows a query's data once there is some. When a later refresh fails, the data stays, marked as out of date. */
export function Loaded<Data>({ query, children }: { query: Answerable<Data>; children: (data: Data) => ReactNode }) {
  const { data, error } = query;
  const retry = <Button onClick={() => void query.refetch()}>Try again</Button>;
  if (data === undefined && !error) return <Loading />;
  if (data === undefined) {
    return (
      <div role="alert">
        <Empty icon={CloudAlert} title="This could not be loaded" action={retry}>
          {visible(error?.message ?? '')}
        </Empty>
      </div>
    );
  }
  return (
    <>
      {error && (
        <Notice tone="ask" actions={retry}>
          This may be out of date. {visible(error.message)}
        </Notice>
      )}
      {children(data)}
    </>
  );
}

export function LoadMore({ query }: { query: UseInfiniteQueryResult }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="load-more">
      <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        Show more
      </Button>
    </div>
  );
}
