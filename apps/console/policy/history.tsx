/** Every revision, what it changed, and the way back to it. */
import { History as HistoryIcon, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Revision, StoredPolicy } from '#client';
import { Code, Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Dialog, DialogBody, FormDialog, Opens } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card, Facts, Part } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { count, moment } from '../design/words.js';
import { useAddress } from '../shell/address.js';
import { useChange } from '../requests/use-change.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { Comparison } from './comparison.js';
import { usePublished, useRevision } from './use-draft.js';

function titleOf({ comment, restores, suggestions }: Revision): string {
  if (comment) return comment;
  if (restores !== undefined) return `Rolled back to revision ${restores}`;
  return suggestions?.length ? `Applied ${count(suggestions.length, 'suggestion')}` : 'No comment';
}

export function History({ fleet }: { fleet: string | null }) {
  const { api } = useSession();
  const [{ revision: open }, change] = useAddress({ revision: '' });
  const revisions = usePages(
    ['policy', 'revisions', fleet],
    (after) => api.policy.revisions({ after, limit: 50, fleet: fleet ?? undefined }),
    10_000,
  );
  const isInForce = (row: Revision) => revisions.data?.find((each) => each.fleet === row.fleet) === row;

  const columns: Column<Revision>[] = [
    { name: 'Revision', cell: ({ revision }) => <strong>{revision}</strong> },
    {
      name: 'Change',
      kind: 'main',
      cell: (row) => (
        <>
          <Text>{titleOf(row)}</Text> {isInForce(row) && <Badge tone="allow">In force</Badge>}
        </>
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
          {!isInForce(row) && (
            <Opens
              icon={Undo2}
              aria-label={`Roll back to revision ${row.revision}`}
              dialog={(close) => <RollbackDialog to={row} onClose={close} />}
            >
              Roll back
            </Opens>
          )}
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
      {Number(open) > 0 && <RevisionDialog revision={Number(open)} onClose={() => change({ revision: '' })} />}
    </Card>
  );
}

function RevisionDialog({ revision, onClose }: { revision: number; onClose: () => void }) {
  const details = ({ fleet, author, published_at, comment, source, files }: StoredPolicy) => (
    <>
      <Facts
        across
        facts={{
          Layer: fleet ?? 'Organisation',
          By: author && <Text>{author.id}</Text>,
          Published: published_at && moment(published_at),
          Comment: comment && <Text>{comment}</Text>,
        }}
      />
      <Part title="What it changed">
        <Comparison sides={{ to: revision, fleet }} />
      </Part>
      <details>
        <summary>
          The whole text{Object.keys(files).length > 0 && `, without its ${count(Object.keys(files).length, 'file')}`}
        </summary>
        <pre className="patch" tabIndex={0} role="group" aria-label="The whole text">
          <span>
            <Code>{source}</Code>
          </span>
        </pre>
      </details>
    </>
  );
  return (
    <Dialog wide title={`Revision ${revision}`} onClose={onClose}>
      <DialogBody>
        <Loaded query={useRevision(revision)}>{details}</Loaded>
      </DialogBody>
    </Dialog>
  );
}

function RollbackDialog({ to: { revision, fleet }, onClose }: { to: Revision; onClose: () => void }) {
  const { api } = useSession();
  const [comment, setComment] = useState('');
  const published = usePublished(fleet);
  const rollBack = useChange(
    () =>
      api.policy.rollBack(
        { revision, fleet, comment: comment.trim() || undefined },
        { ifMatch: published.data?.revision },
      ),
    {
      what: `Rolling back to revision ${revision}`,
      refreshes: ['policy'],
      confirmation: (made) => `Revision ${made.revision} is in force, with the text of ${revision}.`,
      onDone: onClose,
    },
  );
  return (
    <FormDialog
      wide
      title={`Roll back to revision ${revision}?`}
      action="Roll back"
      disabled={!published.data}
      change={rollBack}
      onSubmit={rollBack.submit}
      onClose={onClose}
    >
      <p>Its text is published again, as a new revision. This is what would change.</p>
      <Loaded query={published}>
        {(current) => <Comparison sides={{ from: current.revision, to: revision, fleet }} />}
      </Loaded>
      <TextField label="Comment" placeholder="Why roll back?" maxLength={2000} value={comment} onChange={setComment} />
    </FormDialog>
  );
}
