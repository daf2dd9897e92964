/** Two versions of a layer compared: first what changes in meaning, then the text. */
import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { NewDiff, PolicyChange } from '#client';
import { Code, Text } from '../actions/text.js';
import { capitalised, count, number } from '../design/format.js';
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

function Change({
  change: { key, change, effect, before, after, file, more, no_effect: idle },
}: {
  change: PolicyChange;
}) {
  const value = (side: PolicyChange['after']) => <Code>{String(side)}</Code>;
  return (
    <li>
      <Badge tone={effects[effect]}>{idle ? 'No effect' : capitalised(effect)}</Badge>
      <span>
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
        {more !== undefined && <span className="faint"> and {number(more)} more</span>}
        {idle && <NoEffect why={idle} />}
      </span>
    </li>
  );
}

const lineKinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'place' };
const mostLines = 2000;

function Patch({ patch }: { patch: string }) {
  const lines = patch
    .slice(Math.max(0, patch.search(/^@@/m)))
    .trimEnd()
    .split('\n');
  return (
    <pre className="patch" tabIndex={0} role="group" aria-label="Changes to the text">
      {lines.slice(0, mostLines).map((line, index) => (
        <span key={index} data-line={lineKinds[line.charAt(0)]}>
          <Code>{line}</Code>
        </span>
      ))}
      {lines.length > mostLines && <span data-line="place">and {count(lines.length - mostLines, 'more line')}</span>}
    </pre>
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
          {patch && <Patch patch={patch} />}
        </div>
      )}
    </Loaded>
  );
}
