/** The one step from monitoring a rule, or a whole layer, to enforcing it. */
import type { MonitoredRule } from '#contract';
import { sourceName } from '../actions/verdicts.js';
import { Confirm } from '../design/confirm.js';
import { count } from '../design/format.js';
import { useSession } from '../sign-in/session.js';

interface EnforceProps {
  source: string;
  rule?: MonitoredRule;
  /** The layers that monitor the whole policy. */
  layers?: readonly string[];
}

/** Nothing, for a key that may not publish the layer. */
export function Enforce({ source, rule, layers = [] }: EnforceProps) {
  const { api, may, key } = useSession();
  const fleet = source === 'org' ? null : source.slice('fleet:'.length);
  if (!may('author') || (key.fleet !== null && key.fleet !== fleet)) return null;
  return (
    <Confirm
      action="Enforce"
      subject={rule?.id ?? 'the whole policy'}
      run={() => api.policy.enforce({ rule: rule?.id, fleet })}
      refreshes={['monitoring', 'policy']}
      confirmation={({ revision }) => `Published as revision ${revision}.`}
    >
      <p>
        This publishes a new revision of the layer of the {sourceName(source)}, which applies at once and can be rolled
        back.{' '}
        {rule
          ? `In this span the rule would have stopped ${count(rule.ask + rule.deny, 'action')}.`
          : 'Rules that have their own mode: monitor stay monitored.'}
      </p>
      {layers.some((layer) => layer === 'org' || layer === source) && (
        <p>It will still stop nothing where the whole policy is monitored.</p>
      )}
    </Confirm>
  );
}
