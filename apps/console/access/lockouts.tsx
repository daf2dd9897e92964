/** The lockouts that wrong pairing codes have caused. */
import { useQuery } from '@tanstack/react-query';
import { lockedPlatform } from '#contract';
import { Confirm } from '../design/confirm.js';
import { Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';

export function Lockouts() {
  const { api, key } = useSession();
  const { data } = useQuery({
    queryKey: ['pairings', 'lockouts'],
    queryFn: api.pairings.lockouts,
    refetchInterval: 5000,
  });
  return data?.items.map((lockout) => {
    const name = lockedPlatform(lockout);
    const lift = (
      <Confirm
        action="Lift"
        subject={`the lockout of ${name}`}
        run={() => api.pairings.liftLockout(lockout.platform ?? undefined)}
        refreshes={['pairings']}
        confirmation={`The lockout of ${name} is lifted.`}
      >
        <p>Its wrong codes are forgotten, so whoever was guessing can try again too.</p>
      </Confirm>
    );
    return (
      <Notice key={lockout.platform} tone="ask" actions={!key.fleet && lift}>
        Too many wrong codes: pairing on <strong>{name}</strong> is locked, against a right code too. The lockout ends{' '}
        <When time={lockout.until} />.{key.fleet && " One of the organisation's admins can lift it."}
      </Notice>
    );
  });
}
