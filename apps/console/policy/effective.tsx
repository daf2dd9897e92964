/** What is in force for a fleet once the layers are put together, and where each part comes from. */
import { useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import type { EffectivePolicy } from '#client';
import { Code, Text } from '../actions/text.js';
import { sourceName } from '../actions/verdicts.js';
import { TextField } from '../design/fields.js';
import { Empty, Loaded } from '../design/states.js';
import { Badge, Card, Notice } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { count, number } from '../design/words.js';
import { useSession } from '../sign-in/session.js';

type Entry = EffectivePolicy['rules'][number];

const mostRows = 200;

const key: Column<Entry> = {
  name: 'Key',
  kind: 'plain',
  cell: (entry) => (
    <span title={entry.key}>
      <Text>{entry.key}</Text>
    </span>
  ),
};
const value: Column<Entry> = { name: 'Value', kind: 'plain', cell: (entry) => <Code>{String(entry.value)}</Code> };
const origin: Column<Entry> = {
  name: 'From',
  kind: 'plain',
  cell: ({ source, file, line }) =>
    source === 'builtin' ? (
      <span className="faint">default</span>
    ) : (
      <Badge tone={source === 'org' ? 'neutral' : 'accent'}>
        <Text>{[sourceName(source), file, line && `line ${line}`].filter(Boolean).join(', ')}</Text>
      </Badge>
    ),
};

export function Effective({ fleet }: { fleet: string }) {
  const { api } = useSession();
  const [typed, setTyped] = useState('');
  const revision = typed === '' ? undefined : Number(typed);
  const effective = useQuery({
    queryKey: ['policy', 'effective', fleet, revision],
    queryFn: () => api.policy.effective(fleet, revision),
  });
  return (
    <>
      <TextField
        label="As of revision"
        className="as-of-revision"
        placeholder="Latest"
        inputMode="numeric"
        value={typed}
        onChange={(text) => setTyped(text.replace(/\D/g, ''))}
      />
      <Loaded query={effective}>{(policy) => <InForce policy={policy} />}</Loaded>
    </>
  );
}

function InForce({
  policy: { fleet, policy_revision, settings, rules, shared_files, overruled },
}: {
  policy: EffectivePolicy;
}) {
  const [sought, setSought] = useState('');
  const files = shared_files.map(({ file, source, rules: size }) => ({
    key: 'shared file',
    value: `${file} (${count(size, 'rule')})`,
    source,
  }));
  const matching = [...rules, ...files].filter((entry) =>
    `${entry.key} ${entry.value}`.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const filter = (
    <TextField label="Filter the rules" bare type="search" placeholder="Filter" value={sought} onChange={setSought} />
  );
  const empty = sought ? (
    <Empty icon={ScrollText} title="No rule matches" />
  ) : (
    <Empty icon={ScrollText} title="No rules of your own">
      The built-in rules hold for this fleet.
    </Empty>
  );
  return (
    <>
      {overruled.map(({ path, line, message }) => (
        <Notice key={`${path}:${line}`} tone="ask">
          <strong>Line {line} of this fleet's layer is overruled.</strong> <Text>{message}</Text>
        </Notice>
      ))}
      <Card
        flush
        title={`Rules for the fleet ${fleet}`}
        about={`Beside the built-in rules, as of revision ${policy_revision}.`}
        actions={filter}
      >
        <Table
          label="Rules in force"
          rows={matching.slice(0, mostRows)}
          columns={[{ ...value, name: 'Rule', kind: 'main' }, key, origin]}
          keyOf={(_, index) => index}
          empty={empty}
        />
        {matching.length > mostRows && (
          <p className="load-more faint">{number(matching.length - mostRows)} more match. Filter to find one.</p>
        )}
      </Card>
      <Card flush title="Settings">
        <Table
          label="Settings in force"
          rows={settings}
          columns={[{ ...key, kind: 'main' }, value, origin]}
          keyOf={(entry) => entry.key}
        />
      </Card>
    </>
  );
}
