/** Keeping up with what other admins publish. */
import { useQuery } from '@tanstack/react-query';
import { statusOf } from '../requests/query-client.js';
import { useSession } from '../sign-in/session.js';

export const pollEvery = 4000;

/** The number of the latest revision, in any layer that the key may read. */
export function useNewestRevision() {
  const { api } = useSession();
  return useQuery({
    queryKey: ['policy', 'newest'],
    queryFn: async () => (await api.policy.revisions({ limit: 1 })).items[0]?.revision ?? 0,
    refetchInterval: pollEvery,
  });
}

/** A `catch` handler. Losing a race is no failure: the page then says who published first. */
export const ignoreConflict = (error: unknown) => (statusOf(error) === 412 ? undefined : Promise.reject(error));
