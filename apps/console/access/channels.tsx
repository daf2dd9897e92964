/** Where approvals are sent, beside the inbox. */
import { useQuery } from '@tanstack/react-query';
import { BellRing, Plus } from 'lucide-react';
import type { Channel } from '#client';
import { visible } from '#contract';
import { Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { DialogButton } from '../design/dialog.js';
import { Empty, Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import { EnableButton, LastError, stateBadges, TestButton } from './channel-health.js';
import { channelKinds, NewChannelDialog } from './new-channel-dialog.js';

export function Channels() {
  const { api } = useSession();
  const channels = useQuery({ queryKey: ['channels'], queryFn: api.channels.list, refetchInterval: 2000 });
  const columns: Column<Channel>[] = [
    {
      name: 'Name',
      kind: 'main',
      cell: (channel) => (
        <>
          <strong>
            <Text>{channel.name}</Text>
          </strong>
          <p className="faint">
            <Text>{channel.target}</Text>
          </p>
          {channel.groups.length > 0 && (
            <p className="faint">
              For <Text>{channel.groups.join(', ')}</Text>
            </p>
          )}
          <LastError channel={channel} />
        </>
      ),
    },
    {
      name: 'State',
      kind: 'plain',
      cell: (channel) => (
        <>
          {stateBadges[channel.state]} {channel.disabled && <EnableButton channel={channel} />}
        </>
      ),
    },
    {
      name: 'Last success',
      cell: ({ last_success_at }) => (last_success_at ? <When time={last_success_at} /> : 'None recorded'),
    },
    { name: 'Kind', kind: 'plain', cell: ({ kind }) => channelKinds[kind] },
    { name: 'Fleet', cell: ({ fleet }) => fleet ?? 'All' },
    {
      name: 'Approvers',
      cell: ({ kind, approvers }) => kind !== 'webhook' && <Text>{Object.values(approvers).join(', ')}</Text>,
    },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (channel) => (
        <div className="row">
          <TestButton channel={channel} />
          <Confirm
            action="Remove"
            subject={visible(channel.name)}
            run={() => api.channels.remove(channel.id)}
            refreshes={['channels']}
            confirmation="The channel is removed."
          >
            <p>No more approvals are sent there. They still arrive in the inbox.</p>
          </Confirm>
        </div>
      ),
    },
  ];
  const add = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <NewChannelDialog onClose={close} />}>
      Add a channel
    </DialogButton>
  );
  const empty = (
    <Empty icon={BellRing} title="No channel yet">
      Approvals arrive in the inbox alone. Add Slack, Telegram or a webhook to reach people where they are.
    </Empty>
  );
  return (
    <Card flush title="Channels" about="Where approvals are sent, beside the inbox." actions={add}>
      <Loaded query={channels}>
        {({ items }) => <Table label="Channels" rows={items} columns={columns} keyOf={({ id }) => id} empty={empty} />}
      </Loaded>
    </Card>
  );
}
