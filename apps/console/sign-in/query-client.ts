/** The cache of the API's answers. A 401 from any call ends the sign-in and drops all that it had loaded. */
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { GatehouseError } from '#client';

export const identityKey = ['me'];

export const statusOf = (error: unknown): number | undefined =>
  error instanceof GatehouseError ? error.status : undefined;

export function forgetAnswers(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== identityKey[0] });
}

export function forgetSignIn(): void {
  queryClient.setQueryData(identityKey, null);
  forgetAnswers();
}

function onError(error: Error): void {
  if (statusOf(error) === 401) forgetSignIn();
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && (statusOf(error) ?? 500) >= 500 },
    // An answer given while offline must fail now, and not be sent whenever the network returns.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});
