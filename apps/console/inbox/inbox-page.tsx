/** The inbox: the queue of approvals beside the one that is open. A phone shows one of the two at a time. */
import './inbox.css';
import { CheckCheck, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Navigate, useLocation, useNavigate, useParams } from 'react-router';
import type { Approval } from '#client';
import { Segmented } from '../design/fields.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { FirstAgent } from '../first-agent/first-agent.js';
import { useQueryParams } from '../shell/query-params.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { ApprovalPanel } from './approval-panel.js';
import { Freezes } from './freezes.js';
import { Queue } from './queue.js';
import { useShortcuts } from './shortcuts.js';
import { usePending } from './use-pending.js';

const views = { waiting: 'Waiting', history: 'History' };

const hasRoomForBoth = () => matchMedia('(width >= 62rem)').matches;

export function InboxPage() {
  const [{ view }] = useQueryParams({ view: 'waiting' });
  const navigate = useNavigate();
  const current = view === 'history' ? view : 'waiting';
  const switcher = (
    <Segmented
      label="Show"
      options={views}
      value={current}
      onChange={(next) => void navigate(next === 'history' ? '/inbox?view=history' : '/inbox')}
    />
  );
  return (
    <Page
      title="Inbox"
      about={
        current === 'history'
          ? 'Every approval, the newest first.'
          : 'Agents are paused on these. No answer means deny.'
      }
      actions={switcher}
    >
      {current === 'history' ? <Past /> : <Waiting />}
      {current === 'waiting' && <Freezes />}
    </Page>
  );
}

function Waiting() {
  const waiting = usePending();
  const empty = (
    <FirstAgent>
      <Card>
        <Empty icon={CheckCheck} title="Nothing is waiting">
          When an agent needs a person, its request appears here by itself.
        </Empty>
      </Card>
    </FirstAgent>
  );
  return (
    <Loaded query={waiting}>
      {({ items, next }) => (
        <QueueWithPanel
          approvals={items}
          empty={empty}
          footer={next && <p className="queue-note faint">More are waiting behind these.</p>}
        />
      )}
    </Loaded>
  );
}

function Past() {
  const { api } = useSession();
  const past = usePages(['approvals', 'past'], (after) => api.approvals.list({ after, limit: 50 }), 5000);
  const empty = (
    <Card>
      <Empty icon={History} title="No history yet">
        Approvals are listed here with who answered them, and how.
      </Empty>
    </Card>
  );
  return (
    <Loaded query={past}>
      {(approvals) => <QueueWithPanel approvals={approvals} empty={empty} footer={<LoadMore query={past} />} />}
    </Loaded>
  );
}

/** The state of an address that the person did not choose. */
const openedByItself = 'opened by itself';

/** The open approval is named in the address, so that nothing else slides under a finger when the queue changes. */
function QueueWithPanel({ approvals, empty, footer }: { approvals: Approval[]; empty: ReactNode; footer: ReactNode }) {
  const openId = useParams()['*'] ?? '';
  const { search, state } = useLocation();
  const chosen = state !== openedByItself;
  const navigate = useNavigate();
  const linkTo = (approval?: Approval) => ({ pathname: approval ? `/inbox/${approval.id}` : '/inbox', search });
  const open = (approval?: Approval) => void navigate(linkTo(approval), { replace: true });

  const at = approvals.findIndex(({ id }) => id === openId);
  const [previous, following] = [approvals[at - 1], approvals[at + 1]];
  const next = chosen || at < 0 ? following : approvals[at];
  useShortcuts({ j: next && (() => open(next)), k: previous && (() => open(previous)) });

  // Whoever comes to the inbox chooses what is first in it, but nothing that arrives later.
  const [firstOnEntry] = useState(approvals[0]?.id);

  if (!openId && approvals.length === 0) return empty;
  if (!openId && hasRoomForBoth()) {
    const [first] = approvals;
    return <Navigate to={linkTo(first)} state={first?.id === firstOnEntry ? null : openedByItself} replace />;
  }
  const nextWaiting = [following, ...approvals].find((each) => each?.status === 'pending' && each.id !== openId);
  return (
    <div className="queue-with-panel" data-open={openId !== ''}>
      <Queue approvals={approvals} openId={openId} linkTo={linkTo} footer={footer} />
      {openId && (
        <ApprovalPanel
          key={openId}
          id={openId}
          listed={approvals[at]}
          back={linkTo()}
          chosen={chosen}
          onAnswered={() => open(nextWaiting)}
        />
      )}
    </div>
  );
}
