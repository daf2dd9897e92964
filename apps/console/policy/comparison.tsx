/** Two versions of a layer compared: first what changes in meaning, then the text. */
import { useQuery } from '@tanstack/react-query';
import { diffArrays } from 'diff';
import { useId } from 'react';
import type { NewDiff, PolicyChange } from '#client';
import { Patch } from '../actions/patch.js';
import { Code, Text } from '../actions/text.js';
import { capitalised, number } from '../design/format.js';
import { Loaded } from '../design/states.js';
import { Badge } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';

const effects = { loosens: 'ask', tightens: 'accent', neutral: 'neutral' } as const;

export function NoEffect({ why }: { why: string }) {
  return (
    <span className="faint no-effect">
      <Text>{`${capitalised(why)}.`}</Text>
    </span>
  );
}

const mostEdits = 200;
const wordsOf = (text: string) => text.split(/([\s,]+)/);

/** A rule comes as `ID: its description`. One that changed is shown twice, with the words that differ marked. */
function RuleChange({ change: { change, before, after } }: { change: PolicyChange }) {
  const [, id = ''] = /^(\S+): /.exec(String(after ?? before)) ?? [];
  const [was, is] = [before, after].map((side) => (side === undefined ? side : String(side).slice(id.length + 2)));
  const parts = was && is ? diffArrays(wordsOf(was), wordsOf(is), { maxEditLength: mostEdits }) : undefined;
  const side = (text: string | undefined, Mark: 'del' | 'ins') =>
    text !== undefined && (
      <span className="rule-side">
        {change === 'changed' && <span className="faint">{Mark === 'del' ? 'was' : 'now'}</span>}
        <span>
          {parts
            ?.filter(({ added, removed }) => !(Mark === 'del' ? added : removed))
            .map(({ value, added, removed }, index) => {
              const Tag = added || removed ? Mark : 'span';
              return (
                <Tag key={index}>
                  <Code>{value.join('')}</Code>
                </Tag>
              );
            }) ?? <Code>{text}</Code>}
        </span>
      </span>
    );
  return (
    <>
      <span className="faint">rule</span>{' '}
      <strong>
        <Text>{id}</Text>
      </strong>{' '}
      <span className="faint">{change}</span>
      {side(was, 'del')}
      {side(is, 'ins')}
    </>
  );
}

function ValueChange({ change: { key, change, before, after, file } }: { change: PolicyChange }) {
  const value = (side: PolicyChange['after']) => <Code>{String(side)}</Code>;
  return (
    <>
      <span className="faint">
        <Text>{file ?? key}</Text> {change}
      </span>{' '}
      {before !== undefined && after !== undefined ? (
        <>
          {value(before)} → {value(after)}
        </>
      ) : (
        (after ?? before) !== undefined && value(after ?? before)
      )}
    </>
  );
}

function Change({ change }: { change: PolicyChange }) {
  const { key, effect, more, no_effect: idle } = change;
  return (
    <li>
      <Badge tone={effects[effect]}>{idle ? 'No effect' : capitalised(effect)}</Badge>
      <span>
        {key === 'rules' ? <RuleChange change={change} /> : <ValueChange change={change} />}
        {more !== undefined && <span className="faint"> and {number(more)} more</span>}
        {idle && <NoEffect why={idle} />}
      </span>
    </li>
  );
}

/** `sides` is read once: a draft is too large to be a query's key. */
export function useComparison(sides: NewDiff) {
  const { api } = useSession();
  return useQuery({
    queryKey: ['diff', useId(), sides.from, sides.to],
    queryFn: () => api.policy.diff(sides),
    gcTime: 0,
  });
}

export function Comparison({ sides }: { sides: NewDiff }) {
  return <Changes query={useComparison(sides)} />;
}

export function Changes({ query }: { query: ReturnType<typeof useComparison> }) {
  return (
    <Loaded query={query}>
      {({ changes, patch }) => (
        <div className="stack">
          {changes.length === 0 ? (
            <p className="faint">Nothing changes in meaning.</p>
          ) : (
            <ul className="changes" aria-label="Changes in meaning">
              {changes.map((change, index) => (
                <Change key={index} change={change} />
              ))}
            </ul>
          )}
          {patch && <Patch patch={patch} label="Changes to the text" />}
        </div>
      )}
    </Loaded>
  );
}
