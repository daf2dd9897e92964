/** Says exactly what `session` and `always` will cover. */
import type { Approval, Scope } from '#client';
import { approvalCoverage, approvalUncovered } from '#contract';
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
  const terms = (choice: Standing) => (
    <>
      <WhoIsCovered approval={approval} choice={choice} />, {naturalEnd(approval, choice)}.
    </>
  );
  return (
    <Part title="If you allow it for longer">
      {approval.choices.includes('always') ? (
        <Facts
          facts={{
            ...coverageFacts(approval, 'exact'),
            'This session': approval.choices.includes('session')
              ? terms('session')
              : 'Not offered: the agent named no session.',
            Always: terms('always'),
          }}
        />
      ) : (
        <p className="faint">You cannot. This kind of request needs a person every time, and no grant covers it.</p>
      )}
    </Part>
  );
}
