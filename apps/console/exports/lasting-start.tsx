/** Warns that retention will cut an export's life short, and offers a start from which it will not. */
import { useQuery } from '@tanstack/react-query';
import { Button } from '../design/button.js';
import { Failure } from '../design/failure.js';
import { moment } from '../design/format.js';
import { isTime, type Range } from '../design/local-time.js';
import { Notice } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';

interface LastingStartProps {
  fleet?: string;
  range: Range;
  onStart: (from: string) => void;
}

export function LastingStart({ fleet, range, onStart }: LastingStartProps) {
  const { api } = useSession();
  // It moves with the clock, so it is read once: a start that was taken from it must not turn out too early.
  const { data, error, refetch } = useQuery({
    queryKey: ['lasting-start', fleet],
    queryFn: () => api.exports.lastingStart({ fleet }),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (!data?.needed) return <Failure error={error} retry={refetch} />;
  const { from } = data;
  if (!from)
    return (
      <Notice tone="ask">
        Retention may withdraw this file before its seven days are up, whatever its start. Download it at once.
      </Notice>
    );

  const start = Date.parse(from);
  if (isTime(range.from) && Date.parse(range.from) >= start)
    return <Notice tone="neutral">Retention will not withdraw this file. It leaves out everything before From.</Notice>;
  const mayStartLater = !isTime(range.to) || Date.parse(range.to) > start;
  return (
    <Notice tone="ask" actions={mayStartLater && <Button onClick={() => onStart(from)}>Start there</Button>}>
      Within seven days, retention erases the decisions from before {moment(from)}, and withdraws a file that holds one.
      Download it at once{mayStartLater && ', or start there and leave them out'}.
    </Notice>
  );
}
