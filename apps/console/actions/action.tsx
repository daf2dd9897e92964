/** What an agent asked to do: in a line for a list, and in full for a decision. */
import { Box, FileText, Globe, MessageSquare, SquareTerminal, Wrench } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { actionText, contextEntries, type Action, type RequestContext } from '#contract';
import { count } from '../design/format.js';
import { Notice } from '../design/surfaces.js';
import { countHidden, type Cause } from './segments.js';
import { Code, Text } from './text.js';

export const kindNames: Record<Action['kind'], string> = {
  command: 'Command',
  url: 'URL',
  file: 'File',
  tool: 'Tool call',
  container: 'Container',
  message: 'Message',
};

const icons = {
  command: SquareTerminal,
  url: Globe,
  file: FileText,
  tool: Wrench,
  container: Box,
  message: MessageSquare,
};

/** Past this many characters, the block states its size, and the folder and addresses go below the text. */
const longText = 240;

interface ActionProps {
  action: Action;
  findings?: readonly Cause[];
}

export function ActionLine({ action, findings }: ActionProps) {
  return (
    <span className="action-line">
      <Code excerpt findings={findings}>
        {actionText(action)}
      </Code>
    </span>
  );
}

/** Padding must not hide a dangerous part: the box opens at the first, and counts those that it cannot show with it. */
function useHighlights(text: string, findings: ActionProps['findings']) {
  const box = useRef<HTMLPreElement>(null);
  const [outOfSight, setOutOfSight] = useState(0);
  // By value: a refresh of the same findings must not undo the reader's scrolling.
  const found = JSON.stringify(findings);
  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const marks = [...element.querySelectorAll('mark')];
    const top = Math.max(0, (marks[0]?.offsetTop ?? 0) - element.clientHeight / 2);
    element.scrollTo({ top });
    const watcher = new ResizeObserver(() =>
      setOutOfSight(marks.filter((mark) => mark.offsetTop + mark.offsetHeight > top + element.clientHeight).length),
    );
    watcher.observe(element);
    return () => watcher.disconnect();
  }, [text, found]);
  return { box, outOfSight };
}

const placesOf = (action: Action): string =>
  [
    'cwd' in action && action.cwd,
    'real_path' in action && action.real_path,
    'resolved' in action && action.resolved?.join(),
  ]
    .filter(Boolean)
    .join(' ');

/** Below the text, where a padded value cannot push the action off the screen. */
function ContextList({ context }: { context?: RequestContext }) {
  const entries = contextEntries(context);
  if (entries.length === 0) return null;
  return (
    <div className="action-context" role="group" aria-label="Context">
      <dl>
        {entries.map(({ name, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Code excerpt>{value}</Code>
            </dd>
          </div>
        ))}
      </dl>
      <span>on the agent's word</span>
    </div>
  );
}

export function ActionBlock({ action, findings, context }: ActionProps & { context?: RequestContext }) {
  const Icon = icons[action.kind];
  const name = kindNames[action.kind];
  const text = actionText(action);
  const places = placesOf(action);
  const lines = text.split('\n').length;
  const hidden = countHidden(`${text} ${places}`);
  const { box, outOfSight } = useHighlights(text, findings);

  return (
    <div className="stack tight">
      {outOfSight > 0 && (
        <Notice tone="ask">Scroll the text to its end: {count(outOfSight, 'highlighted part')} did not fit.</Notice>
      )}
      <div className="action-block" data-head-last={places.length > longText || places.includes('\n')}>
        <div className="action-head">
          <span>
            <Icon />
            {action.kind === 'command' ? (action.shell ?? 'bash') : name}
          </span>
          {'cwd' in action && action.cwd && (
            <span>
              in <Code>{action.cwd}</Code>
            </span>
          )}
          {'real_path' in action && action.real_path && (
            <span>
              resolves to <Code>{action.real_path}</Code>
            </span>
          )}
          {'mode' in action && action.mode !== undefined && (
            <span>mode {typeof action.mode === 'number' ? action.mode.toString(8) : action.mode}</span>
          )}
          {'resolved' in action && action.resolved && (
            <span>
              resolves to <Text>{action.resolved.join(', ')}</Text>
            </span>
          )}
          {(lines > 1 || text.length > longText) && (
            <span className="action-size">
              {count(lines, 'line')}, {count(text.length, 'character')}
            </span>
          )}
        </div>
        <pre ref={box} tabIndex={0} role="group" aria-label={name}>
          <Code findings={findings}>{text}</Code>
        </pre>
        <ContextList context={context} />
      </div>
      {hidden > 0 && (
        <Notice tone="ask">
          This holds {count(hidden, 'invisible character')}, spelled out above. Such characters can make text read
          differently from how it runs.
        </Notice>
      )}
    </div>
  );
}
