/** One decision's whole story: what was asked, what was found, under which revision, and who answered. */
import { Eraser, FlaskConical } from 'lucide-react';
import { createSearchParams, Link, useLocation } from 'react-router';
import type { ErasedDecision, KeptDecision } from '#client';
import { labelWords } from '#contract';
import { ActionBlock } from '../actions/action.js';
import { Justification } from '../actions/justification.js';
import { Text } from '../actions/text.js';
import { Findings, ModelReview, VerdictBanner } from '../actions/verdicts.js';
import { DialogButton } from '../design/dialog.js';
import { moment } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { BackLink, Card, Facts, Page, Part } from '../design/surfaces.js';
import { DiscrepancyDetails } from '../discrepancies/what-ran.js';
import { formOf } from '../playground/form.js';
import { PolicyLink } from '../policy/policy-link.js';
import { SessionLink } from '../sessions/session-link.js';
import { useSession } from '../sign-in/session.js';
import { EraseDialog } from './erase-dialog.js';
import { exactly } from './filters.js';
import { Timeline } from './timeline.js';
import { useStory } from './use-story.js';

export function StoryPage({ id }: { id: string }) {
  const { may, key } = useSession();
  const { search, state: scrollPosition } = useLocation();
  const story = useStory(id);
  const kept = story.data?.erased === false ? story.data : undefined;
  const actions = kept && (
    <>
      {formOf(kept) && (
        <Link className="button" to={`/playground?decision=${id}`}>
          <FlaskConical />
          Try in the playground
        </Link>
      )}
      {may('admin') && !key.fleet && (
        <DialogButton icon={Eraser} dialog={(close) => <EraseDialog id={id} onClose={close} />}>
          Erase
        </DialogButton>
      )}
    </>
  );
  return (
    <>
      <BackLink to={{ pathname: '/decisions', search }} state={scrollPosition}>
        Decisions
      </BackLink>
      <Page
        title={story.data ? `Decision ${story.data.seq}` : 'Decision'}
        about={story.data && moment(story.data.at)}
        actions={actions}
      >
        <Loaded query={story}>
          {(data) => (data.erased ? <Erased decision={data} /> : <Story decision={data} />)}
        </Loaded>
      </Page>
    </>
  );
}

function Story({ decision }: { decision: KeptDecision }) {
  const { action, findings, review, request, agent, key_name, fleet, events, approval } = decision;
  const { may } = useSession();
  const isWrite = action.kind === 'file' && action.operation === 'write' && decision.lossy;
  const others = (filter: Record<string, string>, text: string) => (
    <Link to={`/decisions?${createSearchParams(filter).toString()}`}>
      <Text>{text}</Text>
    </Link>
  );
  return (
    <div className="with-aside">
      <Card>
        <div className="stack">
          <VerdictBanner {...decision} />
          <ActionBlock context={request.context} action={action} findings={findings} />
          <Justification text={request.justification} />
          {decision.lossy && (
            <p className="faint">
              Secrets are masked and a decision keeps no file's content, so this differs from the text that was judged.
            </p>
          )}
          {isWrite && approval && may('approver') && (
            <Link to={`/inbox/${approval.id}`}>See the change in its approval</Link>
          )}
          {decision.discrepancy_details.map((discrepancy) => (
            <DiscrepancyDetails key={discrepancy.id} discrepancy={discrepancy} />
          ))}
          {review && <ModelReview review={review} />}
          {findings.length > 0 && (
            <Part title="Findings">
              <Findings findings={findings} />
            </Part>
          )}
          <Part title="What happened">
            <Timeline decision={decision} />
          </Part>
        </div>
      </Card>
      <div className="stack">
        <Card title="Request">
          <Facts
            facts={{
              Agent: others({ agent: exactly(agent) }, agent),
              Key: others({ key: key_name }, key_name),
              Owner: decision.owner && <Text>{decision.owner}</Text>,
              Labels: decision.labels && <Text>{labelWords(decision.labels).join(', ')}</Text>,
              Fleet: others({ fleet }, fleet),
              Backend: request.env_type,
              Session: request.session && <SessionLink of={decision} />,
              Call: request.call_id && <Text>{request.call_id}</Text>,
              'On behalf of': request.requested_by && <Text>{request.requested_by}</Text>,
              Flags: [request.unattended && 'unattended', request.yolo && 'yolo'].filter(Boolean).join(', '),
            }}
          />
        </Card>
        <Card title="Record">
          <div className="stack">
            <Facts
              facts={{
                Policy: <PolicyLink decision={decision} />,
                Engine: decision.engine_version,
                Id: <code className="digest">{decision.id}</code>,
                Hash: <code className="digest">{events[0]?.hash}</code>,
              }}
            />
            <details>
              <summary>The events, as they are stored</summary>
              <pre className="stored-events" tabIndex={0} role="group" aria-label="Events">
                <Text>{JSON.stringify(events, null, 2)}</Text>
              </pre>
            </details>
          </div>
        </Card>
      </div>
    </div>
  );
}

function Erased({ decision: { erasure } }: { decision: ErasedDecision }) {
  const by = erasure?.cause === 'retention' ? 'The retention setting' : erasure?.by.id;
  return (
    <Card>
      <Empty icon={Eraser} title="This decision has been erased">
        {erasure ? (
          <Text>{`${by} erased it on ${moment(erasure.at)}${erasure.reason ? `: “${erasure.reason}”` : ''}. Its place in the chain remains.`}</Text>
        ) : (
          'No erasure accounts for that, so the chain is broken. See its state under Exports.'
        )}
      </Empty>
    </Card>
  );
}
