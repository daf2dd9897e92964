/** The inventory of agents, and a developer's own. */
import { Bot } from 'lucide-react';
import type { InventoryEntry } from '#client';
import { FleetField } from '../access/fleet-field.js';
import { RevokeKey } from '../access/revoke-key.js';
import { SelectField } from '../design/fields.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { usePages } from '../requests/use-pages.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { AgentTable } from './agent-table.js';
import { OwnAgents } from './own-agents.js';

const silences = { '': 'All agents', '1d': 'Silent for a day', '7d': 'Silent for a week', '30d': 'Silent for 30 days' };

/** A workload's keys end with its rule, under Access. */
const revoke = ({ id, name, kind }: InventoryEntry) =>
  kind === 'key' && <RevokeKey revoked={{ id, name, role: 'agent' }} />;

function Inventory() {
  const { api, may } = useSession();
  const [{ fleet, silent: asked }, change] = useQueryParams({ fleet: '', silent: '' });
  const silent = oneOf(silences, asked, '');
  const query = { fleet: fleet || undefined, ...(silent && { silent: 'true' as const, silent_after: silent }) };
  const agents = usePages(['agents', query], (after) => api.agents.list({ ...query, after }), 10_000);

  const filters = (
    <>
      <FleetField bare none="All fleets" value={fleet} onChange={(next) => change({ fleet: next })} />
      <SelectField label="Show" bare options={silences} value={silent} onChange={(next) => change({ silent: next })} />
    </>
  );
  const empty = <Empty icon={Bot} title={silent ? 'No agent has gone silent' : 'There are no agents'} />;
  return (
    <Card flush title="Inventory" about="A silent agent is idle, or its hook is off." actions={filters}>
      <Loaded query={agents}>
        {(rows) => <AgentTable label="Agents" agents={rows} empty={empty} action={may('admin') ? revoke : undefined} />}
      </Loaded>
      <LoadMore query={agents} />
    </Card>
  );
}

export function AgentsPage() {
  const { may } = useSession();
  return (
    <Page title="Agents" about="What may ask, whose it is, and when it last did.">
      {may('developer') && <OwnAgents />}
      {may('auditor') && <Inventory />}
    </Page>
  );
}
