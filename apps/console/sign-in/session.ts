/** Who is signed in, and the ways in which a page calls the API as them. */
import { keepPreviousData, useInfiniteQuery, useMutation, useQueryClient, type QueryKey } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { Client, Identity, Page, Role } from '#client';
import { toast } from '../design/toasts.js';

export interface Session extends Identity {
  api: Client;
  /** An admin may do whatever the other roles may. */
  may: (role: Role) => boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}

/** A list that is loaded a page at a time. Its data is every item so far. */
export function usePages<Item>(
  queryKey: QueryKey,
  page: (after: string | undefined) => Promise<Page<Item>>,
  refreshEvery?: number | ((items: Item[]) => number),
) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => page(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
    refetchInterval:
      typeof refreshEvery === 'function'
        ? ({ state }) => refreshEvery(state.data?.pages.flatMap(({ items }) => items) ?? [])
        : refreshEvery,
  });
}

interface ChangeOptions<Result> {
  /** The first words of the keys of the queries that it makes stale. */
  refreshes: readonly string[];
  confirmation?: (result: Result) => string;
  onDone?: (result: Result) => void;
}

export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
  { refreshes, confirmation, onDone }: ChangeOptions<Result>,
) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess(result) {
      if (confirmation) toast(confirmation(result));
      onDone?.(result);
    },
    // After a refusal too: the usual cause is that somebody else changed the same thing.
    onSettled() {
      for (const name of refreshes) void queries.invalidateQueries({ queryKey: [name] });
    },
  });
}
