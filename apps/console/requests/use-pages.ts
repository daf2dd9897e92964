/** A list that is loaded a page at a time. */
import { useInfiniteQuery, type QueryKey } from '@tanstack/react-query';
import type { Page } from '#client';

/** Its data is every item so far. */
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
    refetchInterval:
      typeof refreshEvery === 'function'
        ? ({ state }) => refreshEvery(state.data?.pages.flatMap(({ items }) => items) ?? [])
        : refreshEvery,
  });
}
