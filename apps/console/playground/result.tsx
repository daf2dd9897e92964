/** A dry run's verdict, its findings, and each step of the decision. */
import { ArrowDown, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, EvaluationRequest, Trace } from '#client';
import { ActionBlock } from '../actions/action.js';
import { Justification } from '../actions/justification.js';
import { Code, Text } from '../actions/text.js';
import { Findings, VerdictBanner, verdictIcons } from '../actions/verdicts.js';
import { Part, Steps } from '../design/surfaces.js';
import { DemandList } from '../inbox/demands.js';
import { useRuleLinks } from '../policy/policy-link.js';
import { useSession } from '../sign-in/session.js';

const stepNames: Record<Trace['steps'][number]['step'], string> = {
  frozen: 'Freeze',
  backend: 'Backend',
  own_work: 'Own work',
  hardline: 'Hardline floor',
  deny: 'Deny rules',
  always_ask: 'Always a person',
  bypass: 'Mode and yolo',
  allowlist: 'Allowlist and grants',
  ask: 'Ask a person',
  unattended: 'Nobody to ask',
  offline: 'Server unreachable',
  monitor: 'Monitored rules',
};

export function Result({
  request: { action, context, justification, fleet },
  evaluation,
  children,
}: {
  request: EvaluationRequest;
  evaluation: Evaluation;
  children?: ReactNode;
}) {
  const { findings, demands, trace } = evaluation;
  const { key } = useSession();
  const linkTo = useRuleLinks(fleet ?? key.fleet ?? 'default', evaluation.policy_revision);
  const steps = trace.steps.map(({ step, outcome, detail }) => ({
    name: stepNames[step],
    detail: <Text>{detail}</Text>,
    ...(outcome === 'continue'
      ? { icon: step === 'monitor' ? Eye : ArrowDown }
      : { icon: verdictIcons[outcome], tone: outcome }),
  }));
  return (
    <div className="card-body stack">
      {children}
      <div role="status">
        <VerdictBanner {...evaluation} linkTo={linkTo} />
      </div>
      <ActionBlock action={action} findings={findings} context={context} />
      <Justification text={justification} />
      {findings.length > 0 && (
        <Part title="Findings">
          <Findings findings={findings} linkTo={linkTo} />
        </Part>
      )}
      {demands && (
        <Part title="Who must approve">
          <DemandList demands={demands} />
        </Part>
      )}
      {trace.commands.length > 0 && (
        <Part title="What would run">
          <ol className="programs">
            {trace.commands.map((command, index) => (
              <li key={index}>
                <Code>{command}</Code>
              </li>
            ))}
          </ol>
        </Part>
      )}
      <Part title="Trace">
        <Steps label="Trace" steps={steps} />
      </Part>
    </div>
  );
}
