/** For a tenant that is not yet on ruleset 2: what switching would change, and the one step to do it. */
import type { Monitoring } from '#contract';
import { sourceName } from '../actions/verdicts.js';
import { Confirm } from '../design/confirm.js';
import { count } from '../design/format.js';
import { Card, Part } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';
import { Examples } from './examples.js';

function Switch({ layer, isOneOfSeveral }: { layer: string; isOneOfSeveral: boolean }) {
  const { api } = useSession();
  const fleet = layer === 'org' ? null : layer.slice('fleet:'.length);
  return (
    <Confirm
      action={isOneOfSeveral ? `Switch ${fleet}` : 'Switch'}
      subject="to ruleset 2"
      run={() => api.policy.enforce({ ruleset: 2, fleet })}
      refreshes={['monitoring', 'policy']}
      confirmation={({ revision }) => `Published as revision ${revision}.`}
    >
      <p>
        This publishes a new revision of the layer of the {sourceName(layer)} with <code>ruleset: 2</code>, which
        applies at once and can be rolled back.
      </p>
      {fleet && <p>An agent's own work needs approval until the organisation is on ruleset 2 too.</p>}
    </Confirm>
  );
}

export function RulesetCard({ report: { ruleset, ruleset_layers, own_work, rules } }: { report: Monitoring }) {
  const { may, key } = useSession();
  // A fleet's key cannot publish the organisation's layer, but its fleet can go first.
  const layers = key.fleet === null ? ruleset_layers : ruleset === 1 ? [`fleet:${key.fleet}`] : [];
  const actions =
    may('author') && layers.map((layer) => <Switch key={layer} layer={layer} isOneOfSeveral={layers.length > 1} />);
  const added = rules.filter(({ monitored_by }) => monitored_by === 'ruleset').length;
  const about =
    ruleset === 1
      ? "Ruleset 2 also asks about such things as publishing and granting access, and lets an agent's own work through."
      : "An agent's own work needs approval until the organisation switches too.";
  return (
    <Card title={`Ruleset ${ruleset} is in force`} about={about} actions={actions}>
      <div className="stack">
        {ruleset === 1 && (
          <Part title="Would also stop">
            <p>
              {added === 0
                ? 'Nothing in this span.'
                : `What is listed below under ${count(added, 'rule')} marked “Ruleset 2”.`}
            </p>
          </Part>
        )}
        <Part title="Would no longer ask">
          <p>
            {own_work.asks === 0
              ? 'Nothing in this span.'
              : `${count(own_work.asks, 'action')} that touched only the agent's own work.`}
          </p>
          {own_work.asks > 0 && <Examples examples={own_work.examples} />}
        </Part>
      </div>
    </Card>
  );
}
