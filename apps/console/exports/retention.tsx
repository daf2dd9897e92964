/** How long decisions are kept. A change says what it would erase and withdraw, and is refused if that has grown. */
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Retention as Forecast } from '#client';
import { FormDialog, DialogButton } from '../design/dialog.js';
import { Failure } from '../design/failure.js';
import { TextField } from '../design/fields.js';
import { count, moment } from '../design/format.js';
import { Loaded, Loading } from '../design/states.js';
import { Card, Facts, Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { statusOf } from '../requests/query-client.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { SinksBehind } from '../sinks/sinks-behind.js';
import { Withdrawals } from './withdrawals.js';

const keptFor = (days: number | null) => (days === null ? 'For ever' : `For ${count(days, 'day')}`);

export function Retention() {
  const { api, may } = useSession();
  const retention = useQuery({ queryKey: ['retention'], queryFn: () => api.retention.get(), refetchInterval: 30_000 });
  const { data } = retention;
  const edit = may('admin') && data && (
    <DialogButton
      aria-label="Change the retention"
      dialog={(close) => <RetentionDialog current={data.days} onClose={close} />}
    >
      Change
    </DialogButton>
  );
  return (
    <Card title="Retention" about="Older decisions are erased, and the chain still verifies." actions={edit}>
      <Loaded query={retention}>
        {({ days, due, cutoff, next_run_at, spared, withdraws, sinks_behind, oldest_decision_at: oldest }) => (
          <div className="stack">
            <Facts
              across
              facts={{
                'Decisions are kept': keptFor(days),
                Oldest: oldest && <When time={oldest} />,
                'Cut-off': cutoff && moment(cutoff),
                'Next run': next_run_at && moment(next_run_at),
                'Due for erasure': due > 0 && count(due, 'decision'),
                'Withdrawn with them': withdraws.length > 0 && count(withdraws.length, 'stored export'),
              }}
            />
            <Spared {...spared} />
            <SinksBehind sinks={sinks_behind} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function Spared({ granted, pending }: Forecast['spared']) {
  return (
    <>
      {granted > 0 && (
        <p>
          Kept past the cut-off: {count(granted, 'decision')} behind a standing grant, as the record of why it was
          given. Each goes once its grant has ended.
        </p>
      )}
      {pending > 0 && <p>Kept past the cut-off: {count(pending, 'decision')} still waiting for an answer.</p>}
    </>
  );
}

function Consequences({ forecast }: { forecast: Forecast }) {
  const { due, cutoff, next_run_at, spared, withdraws, sinks_behind } = forecast;
  if (!cutoff || !next_run_at) return null;
  return (
    <>
      <Notice tone={due > 0 ? 'ask' : 'neutral'}>
        {due > 0
          ? `This erases ${count(due, 'decision')} from before ${moment(cutoff)} for good.`
          : `No decision from before ${moment(cutoff)} is left to erase.`}{' '}
        The next run is on {moment(next_run_at)}. Each run erases what is that old by then, with the stored exports that
        hold it.
      </Notice>
      <SinksBehind sinks={sinks_behind} />
      {due > 0 && <Withdrawals files={withdraws} />}
      <Spared {...spared} />
    </>
  );
}

function RetentionDialog({ current, onClose }: { current: number | null; onClose: () => void }) {
  const { api } = useSession();
  const [typed, setTyped] = useState(String(current ?? ''));
  const days = typed.trim() === '' ? undefined : Number(typed);
  // It changes only when the person types or a submission is refused, so what is sent as seen is what they read.
  const preview = useQuery({
    queryKey: ['retention', 'preview', String(days)],
    queryFn: () => api.retention.get({ days }),
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  const seen = preview.data;
  const save = useChange(() => api.retention.set({ days: days ?? null, seen }), {
    what: 'Changing the retention',
    refreshes: ['retention', 'exports', 'sinks'],
    confirmation: (saved) => `Decisions are now kept ${keptFor(saved.days).toLowerCase()}.`,
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Retention"
      action="Save"
      destructive={days !== undefined && Boolean(seen?.due)}
      disabled={!seen || preview.isFetching}
      change={save}
      onSubmit={save.submit}
      onClose={onClose}
    >
      {/* Not of type number, which reports a slip such as "3e" as empty, and so as for ever. */}
      <TextField
        label="Days to keep a decision"
        inputMode="numeric"
        value={typed}
        onChange={setTyped}
        hint="Leave it empty to keep them for ever."
      />
      <Failure error={preview.error} retry={statusOf(preview.error) === 400 ? undefined : preview.refetch} />
      {preview.isPending && <Loading />}
      {seen && (
        <>
          <p className="faint">At present they are kept {keptFor(seen.days).toLowerCase()}.</p>
          {days === undefined ? (
            <Notice tone="neutral">No decision will be erased for its age.</Notice>
          ) : (
            <Consequences forecast={seen} />
          )}
        </>
      )}
    </FormDialog>
  );
}
