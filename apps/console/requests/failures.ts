/** Every request that has failed, until it succeeds or is dismissed. Those that no page has in view are listed on top. */
import { useSyncExternalStore } from 'react';

export interface FailedRequest {
  /** Its subject, such as "Issuing the key". One without is a load. */
  what?: string;
  error: Error;
  retry?: () => void;
}

export interface ListedFailure extends FailedRequest {
  dismiss: () => void;
}

/** A page gets this long to show a failure in its place. */
const grace = 150;

const failures = new Map<unknown, FailedRequest & { dismissed?: boolean }>();
const inView = new Set<{ error: Error }>();
const listeners = new Set<() => void>();
let listed: ListedFailure[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

/** Loads fail together and for one reason, so they are told apart by their messages. Each change stands for itself. */
const isSame = ({ what, error }: FailedRequest, other: Error) =>
  what ? error === other : error.message === other.message;

function outOfView(): ListedFailure[] {
  const shown = [...inView].map(({ error }) => error);
  const open = [...failures.values()].filter(({ dismissed }) => !dismissed);
  return open.flatMap((failure) => {
    const alike = open.filter((other) => other.what === failure.what && isSame(failure, other.error));
    if (alike[0] !== failure || shown.some((error) => isSame(failure, error))) return [];
    return {
      ...failure,
      retry: failure.retry && (() => alike.forEach(({ retry }) => retry?.())),
      dismiss() {
        for (const each of alike) each.dismissed = true;
        changed(0);
      },
    };
  });
}

function changed(after = grace): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    listed = outOfView();
    for (const listener of listeners) listener();
  }, after);
}

/** A load that was dismissed stays so while it goes on failing. */
export function reportFailure(request: unknown, failure: FailedRequest): void {
  failures.set(request, { ...failure, dismissed: !failure.what && failures.get(request)?.dismissed });
  changed();
}

export function clearFailure(request: unknown): void {
  if (failures.delete(request)) changed(0);
}

export function clearFailures(): void {
  failures.clear();
  changed(0);
}

/** Keeps an error off the list, until the returned function is called. */
export function markInView(error: Error): () => void {
  const mark = { error };
  inView.add(mark);
  changed(0);
  return () => {
    if (inView.delete(mark)) changed();
  };
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useListedFailures = (): ListedFailure[] => useSyncExternalStore(subscribe, () => listed);
