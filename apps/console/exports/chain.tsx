/** The state of the hash chain, and how to check an export without trusting this server. */
import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ChainState, DatedSigningKey } from '#client';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Failure } from '../design/failure.js';
import { count, number } from '../design/format.js';
import { Loaded } from '../design/states.js';
import { Card, Facts, Notice, Progress, Snippet } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';

function Finding({ state: { status, break: fault, checked_at, checked_seq } }: { state: ChainState }) {
  if (status === 'broken')
    return (
      <Notice tone="deny">
        <strong>The chain is broken{fault && ` at event ${number(fault.seq)}`}.</strong>{' '}
        <Text>{fault?.message ?? ''}</Text>
      </Notice>
    );
  if (status === 'unchecked' || !checked_at)
    return (
      <Notice tone="neutral">
        <strong>Not checked yet.</strong> Workers check it on a schedule, or you can now.
      </Notice>
    );
  return (
    <Notice tone="allow">
      <strong>The chain is intact</strong> up to event {number(checked_seq ?? 0)}, checked <When time={checked_at} />.
    </Notice>
  );
}

export function Chain() {
  const { api } = useSession();
  const chain = useQuery({
    queryKey: ['chain'],
    queryFn: api.chain.state,
    refetchInterval: ({ state }) => (state.data?.checking ? 700 : 10_000),
  });
  const check = useChange(api.chain.check, { what: 'Starting a check of the chain', refreshes: ['chain'] });
  const button = (
    <Button icon={ShieldCheck} busy={check.isPending || Boolean(chain.data?.checking)} onClick={() => check.submit()}>
      Check now
    </Button>
  );
  return (
    <Card
      title="The chain"
      about="Each event's hash covers the one before, so a change anywhere shows."
      actions={button}
    >
      <Loaded query={chain}>
        {(state) => (
          <div className="stack">
            <Failure error={check.error} />
            <Finding state={state} />
            {state.checking && <Progress label="Checking the chain" fraction={state.checking.progress} />}
            <Facts
              across
              facts={{
                Length: count(state.head.seq, 'event'),
                'Signed checkpoint': state.checkpoint ? (
                  <>
                    Event {number(state.checkpoint.seq)}, <When time={state.checkpoint.at} />
                  </>
                ) : (
                  'None yet'
                ),
                'Newest hash': <code className="digest">{state.head.hash}</code>,
              }}
            />
          </div>
        )}
      </Loaded>
    </Card>
  );
}

const keyColumns: Column<DatedSigningKey>[] = [
  { name: 'Key', kind: 'main', cell: ({ public_key }) => <code className="digest">{public_key}</code> },
  { name: 'Retired', cell: ({ retired_at }) => retired_at && <When time={retired_at} /> },
];

function EarlierKeys({ keys }: { keys: DatedSigningKey[] }) {
  return (
    <>
      <p className="faint">
        The operator has rotated the key. Verify an older export with the key that was in use when it was made.
      </p>
      <Table label="Earlier signing keys" rows={keys} columns={keyColumns} keyOf={({ number }) => number} />
    </>
  );
}

export function Verifying() {
  const { api } = useSession();
  const keys = useQuery({ queryKey: ['signing-keys'], queryFn: api.chain.signingKeys });
  return (
    <Card
      title="Verify an export"
      about="A JSON Lines export is signed with this Ed25519 key. The check needs no server."
    >
      <Loaded query={keys}>
        {({ items }) => {
          const public_key = items.at(-1)?.public_key;
          return (
            <div className="stack">
              <Snippet label="the command" text={`gatehouse verify --key ${public_key} FILE`} />
              <p className="faint">To also decide every decision again, export the log from its start and replay it.</p>
              <Snippet label="the replay command" text={`gatehouse verify --replay --key ${public_key} FILE`} />
              {items.length > 1 && <EarlierKeys keys={items.slice(0, -1).reverse()} />}
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}
