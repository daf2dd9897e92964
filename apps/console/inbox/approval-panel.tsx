/** One approval in full: what is asked, by whom, what is at risk, and the answer. */
import { useQuery } from '@tanstack/react-query';
import { Link, type To } from 'react-router';
import type { Approval } from '#client';
import { ActionBlock } from '../actions/action.js';
import { Justification } from '../actions/justification.js';
import { Text } from '../actions/text.js';
import { Findings, ModelReview, StatusBadge } from '../actions/verdicts.js';
import { Loaded } from '../design/states.js';
import { BackLink, Facts, Part } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import { AnswerBar, type Answering } from './answer-bar.js';
import { Change } from './change.js';
import { Countdown } from './countdown.js';
import { CoverageSummary } from './coverage.js';
import { Demands, Standing } from './demands.js';
import { Outcome } from './outcome.js';

interface PanelProps extends Answering {
  id: string;
  /** Absent when the list does not have it, as when somebody else has just answered. */
  listed?: Approval;
  back: To;
}

export function ApprovalPanel({ id, listed, back, ...answering }: PanelProps) {
  const { api } = useSession();
  const alone = useQuery({
    queryKey: ['approvals', 'one', id],
    queryFn: () => api.approvals.get(id),
    initialData: listed,
    enabled: !listed,
    refetchInterval: ({ state }) => state.data?.status === 'pending' && 1500,
  });
  return (
    <div className="approval">
      <BackLink to={back}>Inbox</BackLink>
      <article className="card" aria-label="Approval">
        <Loaded query={alone}>{(fetched) => <Details approval={listed ?? fetched} {...answering} />}</Loaded>
      </article>
    </div>
  );
}

function Details({ approval, ...answering }: Answering & { approval: Approval }) {
  const { may } = useSession();
  const { status, key_name, agent, fleet, session, requested_by, env_type, action, findings, review } = approval;
  return (
    <>
      <div className="card-body stack">
        <div className="approval-head">
          <h2>
            <Text>{approval.reason}</Text>
          </h2>
          {status === 'pending' ? <Countdown until={approval.expires_at} /> : <StatusBadge status={status} />}
        </div>
        {status === 'pending' ? <Standing approval={approval} /> : <Outcome approval={approval} />}
        <ActionBlock action={action} findings={findings} context={approval.context} />
        <Change approval={approval} />
        <Justification text={approval.justification} />
        <Facts
          across
          facts={{
            Agent: <Text>{key_name}</Text>,
            'Calls itself': agent && agent !== key_name && <Text>{agent}</Text>,
            Fleet: fleet,
            Backend: env_type,
            Session: session && <Text>{session}</Text>,
            'On behalf of': requested_by && <Text>{requested_by}</Text>,
            Repeats: approval.repeats && (
              <Link to={`/inbox/${approval.repeats}`}>An identical request, still waiting</Link>
            ),
            Asked: may('auditor') ? (
              <Link to={`/decisions/${approval.decision_id}`}>
                <When time={approval.created_at} />
              </Link>
            ) : (
              <When time={approval.created_at} />
            ),
          }}
        />
        <Demands approval={approval} />
        <Part title="Risks">
          <Findings findings={findings} />
          {review && <ModelReview review={review} />}
        </Part>
        {status === 'pending' && <CoverageSummary approval={approval} />}
      </div>
      <AnswerBar approval={approval} {...answering} />
    </>
  );
}
