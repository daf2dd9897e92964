/** Sets a dry run beside the decision that it was taken from, and says what the run lacks of it. */
import { Link } from 'react-router';
import type { Evaluation, KeptDecision } from '#client';
import { capitalised } from '../design/format.js';
import { Notice } from '../design/surfaces.js';

interface OriginProps {
  decision: KeptDecision;
  evaluation: Evaluation;
  /** The form no longer holds the decision's request. */
  edited: boolean;
}

function differences({ decision, evaluation, edited }: OriginProps): string[] {
  const { action, lossy, step, findings, verdict, policy_revision: revision } = decision;
  if (edited) return ['You have changed the request.'];
  const known = [
    lossy &&
      (action.kind === 'file' && action.operation === 'write'
        ? "The file's content was never stored, so this run is without it. Paste it under Content."
        : 'Part of the request was masked or never stored, so this is not quite what was judged.'),
    step === 'model' && 'A model cleared it then, and a dry run asks no model.',
    step === 'frozen' && verdict !== evaluation.verdict && 'The fleet was frozen then.',
    verdict !== evaluation.verdict &&
      findings.some(({ cleared }) => cleared?.by === 'grant') &&
      "A grant covered it then, which has ended or holds only in the agent's own session.",
    revision !== evaluation.policy_revision && 'A revision has been published since, for this fleet or another.',
  ].filter((each) => each !== false);
  if (known.length > 0 || verdict === evaluation.verdict) return known;
  return [
    "The request and the policy are the same, so the difference comes from the key's owner or labels, the time, a grant, a freeze or a newer engine.",
  ];
}

export function Origin(props: OriginProps) {
  const { decision, evaluation, edited } = props;
  const inDoubt = !edited && (decision.lossy || decision.verdict !== evaluation.verdict);
  return (
    <Notice tone={inDoubt ? 'ask' : 'neutral'}>
      <strong>
        <Link to={`/decisions/${decision.id}`}>Decision {decision.seq}</Link> was {capitalised(decision.verdict)}.
      </strong>{' '}
      {differences(props).join(' ')}
    </Notice>
  );
}
