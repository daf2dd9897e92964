/** Says exactly what `session` and `always` will cover. */
import type { Approval, Scope } from '#client';
import { actionText } from '#contract';
import { Code, Text } from '../actions/text.js';
import { Facts, Part } from '../design/surfaces.js';
import { duration } from '../design/words.js';

export type Standing = 'session' | 'always';

/** Past this many characters, a command that is covered whole is not written out again. */
const longCommand = 240;

const distinct = (texts: string[]) => [...new Set(texts)];

export function WhatIsCovered({ approval: { covers, action, findings }, scope }: { approval: Approval; scope: Scope }) {
  if (scope === 'rule') {
    // A tenant's own rules share one id, and a grant widens only to the pattern that matched.
    const flagged = findings.filter(({ rule, cleared }) => !cleared && covers.some((cover) => cover.rule === rule));
    const rules = distinct(flagged.map(({ rule, pattern }) => (pattern ? `${rule} “${pattern}”` : rule)));
    return (
      <>
        Anything flagged by <Listed texts={rules} />, with any arguments and in any folder.
      </>
    );
  }
  const texts = distinct(covers.map(({ text }) => text));
  const isLongAndWhole = texts.every((text) => text.length > longCommand && text === actionText(action));
  const cwd = 'cwd' in action ? action.cwd : undefined;
  return (
    <>
      Only {isLongAndWhole ? 'this whole request, unchanged' : <Listed texts={texts} />}
      {cwd && (
        <>
          {' '}
          in <Listed texts={[cwd]} />
        </>
      )}
      . Anything else asks again.
    </>
  );
}

function Listed({ texts }: { texts: string[] }) {
  return texts.map((text, index) => (
    <span key={text}>
      {index > 0 && ' and '}
      <span className="covered">
        <Code>{text}</Code>
      </span>
    </span>
  ));
}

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
            Covers: <WhatIsCovered approval={approval} scope="exact" />,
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
