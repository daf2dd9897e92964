/** The words of a chat message about a discrepancy. */
import {
  actionText,
  conductText,
  cutAt,
  discrepancyTexts,
  ifAskedText,
  visible,
  visibleLine,
  type Discrepancy,
} from '#contract';

const longestAction = 1200;
const longestName = 120;

/** `heading` and `advice` are Gatehouse's own words. The `details` hold the agent's. */
export function alertMessage(discrepancy: Discrepancy, isLast: boolean) {
  const { kind, action, judged, other_actions, agent, key_name, fleet, session, decision_id } = discrepancy;
  const facts = {
    Agent: agent,
    Key: key_name,
    Fleet: fleet,
    Session: session,
    Decision: decision_id,
    Result: conductText(discrepancy),
    'Had it asked': ifAskedText(discrepancy),
    'Other actions': other_actions.length > 0 && String(other_actions.length),
  };
  const lines = Object.entries(facts).flatMap(([name, value]) =>
    value ? `${name}: ${cutAt(visibleLine(value), longestName)}` : [],
  );
  const actions = Object.entries({ [discrepancy.status ? 'Ran' : 'Action']: action, Judged: judged }).flatMap(
    ([name, each]) => (each ? `${name}: ${cutAt(visible(actionText(each)), longestAction)}` : []),
  );
  const { name, advice } = discrepancyTexts[kind];
  const more = isLast ? ' For the rest of this hour, more of this kind from this key show only in the console.' : '';
  return {
    heading: `Discrepancy: ${name.toLowerCase()} (${kind})`,
    details: [lines.join('\n'), ...actions],
    advice: advice + more,
  };
}
