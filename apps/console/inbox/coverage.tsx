/** Says exactly what `session` and `always` will cover. */
import type { Approval, Scope } from '#client';
import { approvalCoverage, approvalUncovered, grantCapText, permitsChoice } from '#contract';
import { PhraseText } from '../actions/phrase.js';
import { Text } from '../actions/text.js';
import { duration } from '../design/format.js';
import { Facts, Part } from '../design/surfaces.js';

export type Standing = 'session' | 'always';

export const coverageFacts = (approval: Approval, scope: Scope) => ({
  Covers: <PhraseText phrase={approvalCoverage(approval, scope)} />,
  'Leaves out': approval.uncovered && <PhraseText phrase={approvalUncovered(approval)} />,
});

export function WhoIsCovered({
  approval: { key_name, session = '', fleet },
  choice,
}: {
  approval: Approval;
  choice: Standing;
}) {
  if (choice === 'always')
    return (
      <>
        Every agent in the fleet <strong>{fleet}</strong>
      </>
    );
  return (
    <>
      <strong>
        <Text>{key_name}</Text>
      </strong>{' '}
      alone, in its session{' '}
      <strong>
        <Text>{session}</Text>
      </strong>
    </>
  );
}

export const naturalEnd = ({ session_idle }: Approval, choice: Standing): string =>
  choice === 'always'
    ? 'until the grant is revoked'
    : `until that ends or the grant goes unused for ${duration(session_idle).replaceAll(' ', '\u00a0')}`;

export function CoverageSummary({ approval }: { approval: Approval }) {
  const { choices, demands } = approval;
  const terms = (choice: Standing) =>
    !permitsChoice(demands, choice) ? (
      'Not offered: the policy does not allow it.'
    ) : !choices.includes(choice) ? (
      'Not offered: the agent named no session.'
    ) : (
      <>
        <WhoIsCovered approval={approval} choice={choice} />, {naturalEnd(approval, choice)}. {grantCapText(approval)}
      </>
    );
  return (
    <Part title="If you allow it for longer">
      {choices.includes('always') || choices.includes('session') ? (
        <Facts
          facts={{
            ...coverageFacts(approval, 'exact'),
            'This session': terms('session'),
            Always: terms('always'),
          }}
        />
      ) : (
        <p className="faint">
          You cannot.{' '}
          {demands?.some((demand) => demand.choices)
            ? 'The policy lets this be allowed only once.'
            : 'This kind of request needs a person every time, and no grant covers it.'}
        </p>
      )}
    </Part>
  );
}
