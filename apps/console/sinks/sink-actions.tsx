/** What an admin can do to a sink. */
import type { Sink } from '#client';
import { visible } from '#contract';
import { Button } from '../design/button.js';
import { Confirm } from '../design/confirm.js';
import { DialogButton } from '../design/dialog.js';
import { count } from '../design/format.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { EditSinkDialog } from './sink-dialogs.js';

interface ActionProps {
  action: string;
  name: string;
  run: () => Promise<unknown>;
  done: string;
}

function ActionButton({ action, name, run, done }: ActionProps) {
  const label = `${action} ${name}`;
  const change = useChange(run, { what: label, refreshes: ['sinks'], confirmation: () => done });
  return (
    <Button aria-label={label} busy={change.isPending} onClick={() => change.submit()}>
      {action}
    </Button>
  );
}

export function SinkActions({ sink }: { sink: Sink }) {
  const { sinks } = useSession().api;
  const { id, state, lag_events } = sink;
  const name = visible(sink.name);
  const paused = state === 'paused';
  async function test() {
    const { error } = await sinks.test(id);
    if (error) throw new Error(error);
  }
  return (
    <div className="row">
      {state === 'failing' && (
        <ActionButton action="Retry" name={name} run={() => sinks.retry(id)} done={`${name} is tried again now.`} />
      )}
      <ActionButton action="Test" name={name} run={test} done={`${name} took the test.`} />
      <ActionButton
        action={paused ? 'Resume' : 'Pause'}
        name={name}
        run={() => sinks.update(id, { paused: !paused })}
        done={paused ? `${name} goes on from where it stopped.` : `${name} is paused.`}
      />
      <DialogButton aria-label={`Edit ${name}`} dialog={(close) => <EditSinkDialog sink={sink} onClose={close} />}>
        Edit
      </DialogButton>
      <Confirm
        action="Remove"
        subject={name}
        run={() => sinks.remove(id)}
        refreshes={['sinks', 'retention']}
        confirmation="The sink is removed."
      >
        <p>
          Nothing more is sent there{lag_events > 0 && `, and it has not taken the last ${count(lag_events, 'event')}`}.
          To replace a token or the address, edit it instead: that keeps its place in the log.
        </p>
      </Confirm>
    </div>
  );
}
