/** The frozen fleets. They ask nothing, so without this an empty inbox would mislead. */
import { useQuery } from '@tanstack/react-query';
import { freezeText } from '#contract';
import { Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';

export function Freezes() {
  const { api } = useSession();
  const { data } = useQuery({ queryKey: ['fleets', 'freezes'], queryFn: api.fleets.freezes, refetchInterval: 5000 });
  return data?.items.map((freeze) => (
    <Notice key={freeze.fleet} tone="ask">
      <p>{freezeText(freeze)}</p>
      <p>
        That was <When time={freeze.frozen_at} />. Its agents are denied everything until an admin unfreezes it.
      </p>
    </Notice>
  ));
}
