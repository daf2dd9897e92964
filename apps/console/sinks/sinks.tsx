/** Where the log is streamed, and how far each sink is. */
import { useQuery } from '@tanstack/react-query';
import { Plus, Waypoints } from 'lucide-react';
import type { Sink } from '#client';
import { Text } from '../actions/text.js';
import { DialogButton } from '../design/dialog.js';
import { count } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import { kinds } from './form.js';
import { SinkActions } from './sink-actions.js';
import { NewSinkDialog } from './sink-dialogs.js';
import { lagText, Problems, stateBadges } from './sink-health.js';

function About({ sink }: { sink: Sink }) {
  const { name, kind, format, target, options } = sink;
  const lock = options.object_lock && `, locked for ${count(options.object_lock.days, 'day')}`;
  return (
    <>
      <strong>
        <Text>{name}</Text>
      </strong>
      <p className="faint">
        {kinds[kind]}, {kind === 's3' ? 'signed segments' : format === 'ocsf' ? 'OCSF' : format}: <Text>{target}</Text>
        {lock}
      </p>
      <Problems sink={sink} />
    </>
  );
}

const columns: Column<Sink>[] = [
  { name: 'Name', kind: 'main', cell: (sink) => <About sink={sink} /> },
  { name: 'State', kind: 'plain', cell: (sink) => stateBadges[sink.state] },
  { name: 'Lag', cell: lagText },
  { name: 'Last success', cell: ({ last_success_at }) => (last_success_at ? <When time={last_success_at} /> : 'None') },
  { name: 'Actions', kind: 'actions', cell: (sink) => <SinkActions sink={sink} /> },
];

const empty = (
  <Empty icon={Waypoints} title="No sink yet">
    A sink streams the log to a webhook, Splunk, an OTLP endpoint or an S3 bucket.
  </Empty>
);

export function Sinks() {
  const { api } = useSession();
  const sinks = useQuery({ queryKey: ['sinks'], queryFn: api.sinks.list, refetchInterval: 2000 });
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <NewSinkDialog onClose={close} />}>
      Add a sink
    </DialogButton>
  );
  return (
    <Card flush title="Sinks" about="Where the log is streamed, in order and within seconds." actions={add}>
      <Loaded query={sinks}>
        {({ items }) => <Table label="Sinks" rows={items} columns={columns} keyOf={({ id }) => id} empty={empty} />}
      </Loaded>
    </Card>
  );
}
