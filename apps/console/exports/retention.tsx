/** How long decisions are kept. A change says how many it would erase before it is made. */
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { FormDialog, Opens } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Failure } from '../design/failure.js';
import { Loaded } from '../design/states.js';
import { Card, Facts, Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { count } from '../design/words.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';

export function Retention() {
  const { api, may } = useSession();
  const retention = useQuery({ queryKey: ['retention'], queryFn: () => api.retention.get() });
  const { data } = retention;
  const edit = may('admin') && data && (
    <Opens
      aria-label="Change the retention"
      dialog={(close) => <RetentionDialog current={data.days} onClose={close} />}
    >
      Change
    </Opens>
  );
  return (
    <Card title="Retention" about="Older decisions are erased, and the chain still verifies." actions={edit}>
      <Loaded query={retention}>
        {({ days, due, oldest_decision_at: oldest }) => (
          <Facts
            across
            facts={{
              'Decisions are kept': days === null ? 'For ever' : `For ${count(days, 'day')}`,
              Oldest: oldest && <When time={oldest} />,
              'Due for erasure': due > 0 && count(due, 'decision'),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}

function RetentionDialog({ current, onClose }: { current: number | null; onClose: () => void }) {
  const { api } = useSession();
  const [typed, setTyped] = useState(String(current ?? ''));
  const days = typed === '' ? null : Number(typed);
  const preview = useQuery({
    queryKey: ['retention', days],
    queryFn: () => api.retention.get({ days: days ?? undefined }),
    enabled: days !== null,
    gcTime: 0,
  });
  const due = days === null ? 0 : preview.data?.due;
  const save = useChange(() => api.retention.set({ days }), {
    what: 'Changing the retention',
    refreshes: ['retention'],
    confirmation: () => 'The retention is changed.',
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Retention"
      action="Save"
      destructive={Boolean(due)}
      disabled={due === undefined}
      change={save}
      onSubmit={save.submit}
      onClose={onClose}
    >
      <TextField
        label="Days to keep a decision"
        type="number"
        min={1}
        max={36_500}
        value={typed}
        onChange={setTyped}
        hint="Leave it empty to keep them for ever."
      />
      <Failure error={preview.error} retry={preview.refetch} />
      {due !== undefined && (
        <Notice tone={due > 0 ? 'ask' : 'neutral'}>
          {due > 0 ? `This erases ${count(due, 'decision')} for good.` : 'This erases nothing today.'}
        </Notice>
      )}
    </FormDialog>
  );
}
