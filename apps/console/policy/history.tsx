/** Every revision, what it changed, and the way back to it. */
import { History as HistoryIcon, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { ListedRevision } from '#client';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { count } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { usePages } from '../requests/use-pages.js';
import { useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { pollEvery } from './publications.js';
import { RevisionDialog } from './revision-dialog.js';
import { revisionName, RollbackDialog } from './rollback-dialog.js';

const nothingOpen = { revision: '', file: '', line: '' };

function titleOf({ comment, suggestions }: ListedRevision): string {
  if (comment) return comment;
  return suggestions?.length ? `Applied ${count(suggestions.length, 'suggestion')}` : 'No comment';
}

export function History({ fleet }: { fleet: string | null }) {
  const { api, may } = useSession();
  const [{ revision: open, file, line }, change] = useQueryParams(nothingOpen);
  const [rollback, setRollback] = useState<{ to: number; inForce: ListedRevision }>();
  const revisions = usePages(
    ['policy', 'revisions', fleet],
    (after) => api.policy.revisions({ after, limit: 50, fleet: fleet ?? undefined }),
    pollEvery,
  );
  // Newest first, so it is loaded whenever another revision of its layer is.
  const inForceOver = (row: ListedRevision) =>
    revisions.data?.find((each) => each.in_force && each.fleet === row.fleet) ?? row;
  const rollBackTo = (to: number, row: ListedRevision) =>
    may('author') && (
      <Button
        icon={Undo2}
        aria-haspopup="dialog"
        aria-label={to === 0 ? `Undo revision ${row.revision}` : `Roll back to revision ${to}`}
        onClick={() => setRollback({ to, inForce: inForceOver(row) })}
      >
        {to === 0 ? 'Undo' : 'Roll back'}
      </Button>
    );

  const columns: Column<ListedRevision>[] = [
    { name: 'Revision', cell: ({ revision }) => <strong>{revision}</strong> },
    {
      name: 'Change',
      kind: 'main',
      cell: (row) => (
        <div className="row">
          <span className="revision-title">
            <Text>{titleOf(row)}</Text>
          </span>
          {row.restores !== undefined && <Badge tone="neutral">Rollback to {revisionName(row.restores)}</Badge>}
          {row.in_force && <Badge tone="allow">In force</Badge>}
        </div>
      ),
    },
    { name: 'Layer', kind: 'plain', cell: (row) => row.fleet ?? 'Organisation' },
    { name: 'By', cell: ({ author }) => <Text>{author.id}</Text> },
    { name: 'Published', kind: 'plain', cell: ({ published_at }) => <When time={published_at} /> },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (row) => (
        <div className="row">
          {row.previous === 0 && row.in_force && rollBackTo(0, row)}
          {!row.in_force && rollBackTo(row.revision, row)}
          <Button
            aria-label={`View revision ${row.revision}`}
            onClick={() => change({ revision: String(row.revision) })}
          >
            View
          </Button>
        </div>
      ),
    },
  ];
  const empty = (
    <Empty icon={HistoryIcon} title="Nothing has been published">
      Each publication is kept here for good, with its author and what it changed.
    </Empty>
  );
  return (
    <Card flush title={fleet ? `Revisions of ${fleet}` : 'Revisions of every layer'}>
      <Loaded query={revisions}>
        {(rows) => (
          <Table label="Revisions" rows={rows} columns={columns} keyOf={({ revision }) => revision} empty={empty} />
        )}
      </Loaded>
      <LoadMore query={revisions} />
      {Number(open) > 0 && (
        <RevisionDialog
          revision={Number(open)}
          place={Number(line) > 0 ? { file: file || undefined, line: Number(line) } : undefined}
          onClose={() => change(nothingOpen)}
        />
      )}
      {rollback && (
        <RollbackDialog
          to={rollback.to}
          inForce={inForceOver(rollback.inForce)}
          onClose={() => setRollback(undefined)}
        />
      )}
    </Card>
  );
}
