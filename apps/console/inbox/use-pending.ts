/** The approvals that are waiting, kept current in a background tab too, where the title shows their number. */
import { useQuery, type QueryClient } from '@tanstack/react-query';
import type { Approval, Page } from '#client';
import { useSession } from '../sign-in/session.js';

const queryKey = ['approvals', 'pending'];

export function usePending() {
  const { api, may } = useSession();
  return useQuery({
    queryKey,
    queryFn: () => api.approvals.list({ status: 'pending' }),
    enabled: may('approver'),
    staleTime: 1000,
    refetchInterval: 1500,
    refetchIntervalInBackground: true,
  });
}

/** Undefined when there are none. */
export function usePendingCount(): string | undefined {
  const { data } = usePending();
  return data?.items.length ? `${data.items.length}${data.next ? '+' : ''}` : undefined;
}

/** Shows an answer's outcome without waiting for the next refresh. */
export function recordOutcome(queries: QueryClient, settled: Approval): void {
  const { id } = settled;
  queries.setQueryData(['approvals', 'one', id], settled);
  queries.setQueryData<Page<Approval>>(
    queryKey,
    (page) =>
      page && {
        ...page,
        items: page.items.flatMap((other) => (other.id !== id ? other : settled.status === 'pending' ? settled : [])),
      },
  );
}
