/** One decision, kept current. It is dropped when nobody shows it, since it may be erased before it is wanted again. */
import { useQuery } from '@tanstack/react-query';
import { useSession } from '../sign-in/session.js';

export const storyKey = (id: string) => ['decisions', 'one', id];

export function useStory(id: string) {
  const { api } = useSession();
  return useQuery({
    queryKey: storyKey(id),
    queryFn: () => api.decisions.get(id),
    gcTime: 0,
    refetchInterval: ({ state: { data } }) => (data?.erased === false && data.outcome === 'pending' ? 2000 : 30_000),
  });
}
