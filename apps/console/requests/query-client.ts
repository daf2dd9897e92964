/** The cache of the API's answers. A 401 or a suspension from any call ends the sign-in and drops all that it had loaded. */
import { QueryCache, QueryClient } from '@tanstack/react-query';
import { GatehouseError } from '#client';
import { clearFailure, clearFailures, reportFailure } from './failures.js';

export const identityKey = ['me'];

export const statusOf = (error: unknown): number | undefined =>
  error instanceof GatehouseError ? error.status : undefined;

const isTransient = (error: unknown) => (statusOf(error) ?? 500) >= 500;

export function forgetAnswers(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== identityKey[0] });
  clearFailures();
}

export const isSuspension = (error: unknown): error is GatehouseError =>
  error instanceof GatehouseError && error.status === 403 && error.problem?.cause === 'suspended';

/** Holds the server's words while the tenant of this browser's cookie is suspended. */
export const suspensionKey = [...identityKey, 'suspension'];

export function endsSignIn(error: unknown): boolean {
  if (statusOf(error) !== 401 && !isSuspension(error)) return false;
  queryClient.setQueryData(suspensionKey, isSuspension(error) ? error.message : null);
  queryClient.setQueryData(identityKey, null);
  forgetAnswers();
  return true;
}

const queryCache = new QueryCache({
  onError(error, query) {
    const retry = () => void queryClient.refetchQueries({ queryKey: query.queryKey, exact: true });
    if (!endsSignIn(error) && query.isActive()) reportFailure(query, { error, retry });
  },
  onSuccess: (_data, query) => clearFailure(query),
});

// A load that no page wants any more has not failed anybody.
queryCache.subscribe(({ type, query }) => {
  if (type.startsWith('observer') && !query.isActive()) clearFailure(query);
});

export const queryClient = new QueryClient({
  queryCache,
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && isTransient(error),
      refetchInterval: ({ state }) => state.error !== null && isTransient(state.error) && 5000,
    },
  },
});
