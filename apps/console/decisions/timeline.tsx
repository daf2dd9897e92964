/** From the agent's question to its report of what ran. */
import { Bot, Clock, CloudUpload, SquareTerminal, UserCheck, UserX } from 'lucide-react';
import { Link } from 'react-router';
import type { Approval, KeptDecision, LogEvent } from '#client';
import { executionText } from '#contract';
import { executionIcons } from '../actions/executions.js';
import { Text } from '../actions/text.js';
import { statuses, verdictIcons } from '../actions/verdicts.js';
import { capitalised, moment } from '../design/format.js';
import { Steps, type Step } from '../design/surfaces.js';
import { Countdown } from '../inbox/countdown.js';
import { OutcomeText } from '../inbox/outcome.js';
import { useSession } from '../sign-in/session.js';

const verdictTexts = { allow: 'Allowed it', ask: 'Held it for a person', deny: 'Denied it' };

const attempts: Record<string, string> = {
  self_approval: 'tried to approve their own request',
  group: 'tried to answer, and is in none of the groups that may',
  same_person: 'tried to approve, and counts as somebody who already had',
  choice: 'tried a choice that the policy does not allow',
};

/** An answer that did not settle the approval by itself. */
function answerStep({ type, actor, at, data }: LogEvent): Step[] {
  const { cause = '', choice = '' }: { cause?: string; choice?: string } = Object(data);
  const detail = (what: string | undefined) => (
    <>
      <strong>
        <Text>{actor.id}</Text>
      </strong>{' '}
      {what}.
    </>
  );
  if (type === 'approval.answered')
    return [
      { name: 'Answered', icon: UserCheck, detail: detail(`chose “${choice}” via ${actor.via}, on ${moment(at)}`) },
    ];
  return type === 'approval.answer_refused'
    ? [{ name: 'Answer refused', icon: UserX, detail: detail(attempts[cause]) }]
    : [];
}

function endingOf(approval: Approval, mayAnswer: boolean): Step {
  if (approval.status !== 'pending')
    return { ...statuses[approval.status], detail: <OutcomeText approval={approval} /> };
  const detail = (
    <>
      <Countdown until={approval.expires_at} /> {mayAnswer && <Link to={`/inbox/${approval.id}`}>Answer it</Link>}
    </>
  );
  return { name: 'Waiting', icon: Clock, detail };
}

export function Timeline({
  decision: { at, decided_at, uploaded_by, key_name, verdict, step, approval, outcome, execution, events },
}: {
  decision: KeptDecision;
}) {
  const { may } = useSession();
  const where = step === 'model' ? "on the model's review" : `at the step “${step.replace('_', ' ')}”`;
  const steps: Step[] = [
    {
      name: 'Asked',
      icon: Bot,
      detail: (
        <>
          <strong>
            <Text>{key_name}</Text>
          </strong>{' '}
          asked on {moment(decided_at ?? at)}.
        </>
      ),
    },
    { name: 'Judged', icon: verdictIcons[verdict], tone: verdict, detail: `${verdictTexts[verdict]}, ${where}.` },
    ...events.flatMap(answerStep),
  ];
  if (approval) steps.push(endingOf(approval, may('approver')));
  if (outcome === 'handed_to_host')
    steps.push({
      name: 'Handed over',
      icon: SquareTerminal,
      detail: "The agent's host put the question to the person at its terminal.",
    });
  if (decided_at)
    steps.push({
      name: 'Uploaded',
      icon: CloudUpload,
      detail: (
        <Text>{`The server could not be reached, so the agent decided from its copy of the policy. The key “${uploaded_by ?? key_name}” uploaded that on ${moment(at)}.`}</Text>
      ),
    });
  if (execution)
    steps.push({
      name: capitalised(executionText(execution)),
      icon: executionIcons[execution.status],
      detail: `The agent reported that on ${moment(execution.at)}.`,
    });
  return <Steps label="What happened" steps={steps} />;
}
