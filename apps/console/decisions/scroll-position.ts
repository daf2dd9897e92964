/** The reader's position in a list of decisions. It is kept in the browser's history, so Back and a reload return to it. */
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';

export interface ScrollPosition {
  /** The `seq` of the list's first row. */
  top: number;
  rows: number;
  /** The `seq` of a row in view, and its distance from the top of the window. */
  row: number;
  offset: number;
}

/** As it was when the list appeared. */
export function useSavedScrollPosition(): ScrollPosition | undefined {
  const { state }: { state: ScrollPosition | null } = useLocation();
  return useState(state ?? undefined)[0];
}

interface List {
  data?: readonly { seq: number }[];
  hasNextPage: boolean;
  isFetching: boolean;
  isError: boolean;
  fetchNextPage: () => unknown;
}

/** Returns to `earlier`, and from then on follows the scrolling. `table` goes on an element around the list's table. */
export function useScrollPosition(list: List, earlier?: ScrollPosition) {
  const navigate = useNavigate();
  const table = useRef<HTMLDivElement>(null);
  const returning = useRef(earlier);
  const { data: items = [], hasNextPage, isFetching, isError, fetchNextPage } = list;
  const rowElements = () => [...(table.current?.querySelectorAll('tbody tr') ?? [])];

  useEffect(() => {
    const position = returning.current;
    if (!position || isFetching || isError) return;
    // The row itself may have been erased since.
    const index = items.findIndex(({ seq }) => seq <= position.row);
    if (index < 0 && hasNextPage) return void fetchNextPage();
    returning.current = undefined;
    const element = rowElements().at(index);
    if (element) scrollBy(0, element.getBoundingClientRect().top - position.offset);
  });

  function currentPosition(): ScrollPosition | undefined {
    const offsets = rowElements().map((element) => element.getBoundingClientRect().top);
    const index = offsets.findIndex((offset) => offset >= 0);
    const [first, inView, offset] = [items[0], items[index], offsets[index]];
    if (!first || !inView || offset === undefined) return undefined;
    return { top: first.seq, rows: items.length, row: inView.seq, offset };
  }
  function save(position: ScrollPosition | undefined) {
    void navigate({ search: location.search }, { replace: true, state: position });
    return position;
  }

  // At the top, a reload should bring the newest decisions.
  const onScrolled = useEffectEvent(() => returning.current ?? save(scrollY > 0 ? currentPosition() : undefined));
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    function onScroll() {
      clearTimeout(timer);
      timer = setTimeout(() => onScrolled(), 150);
    }
    addEventListener('scroll', onScroll);
    return () => {
      clearTimeout(timer);
      removeEventListener('scroll', onScroll);
    };
  }, []);

  /** The page that it opens gets the position too, for its link back. */
  function open(pathname: string) {
    void navigate({ pathname, search: location.search }, { state: save(currentPosition()) });
  }
  return { table, open };
}
