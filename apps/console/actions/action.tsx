/** What an agent asked to do: in a line for a list, and in full for a decision. */
import { Box, FileText, Globe, MessageSquare, SquareTerminal, Wrench } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { actionText, type Action } from '#contract';
import { Notice } from '../design/surfaces.js';
import { count } from '../design/words.js';
import { countHidden, excerptOf, type Cause } from './pieces.js';
import { Code, Text } from './text.js';

const kinds = {
  command: { icon: SquareTerminal, name: 'Command' },
  url: { icon: Globe, name: 'URL' },
  file: { icon: FileText, name: 'File' },
  tool: { icon: Wrench, name: 'Tool call' },
  container: { icon: Box, name: 'Container' },
  message: { icon: MessageSquare, name: 'Message' },
};

/** Past this many characters, the block states its size. */
const longText = 240;

interface ActionProps {
  action: Action;
  findings?: readonly Cause[];
}

export function ActionLine({ action, findings }: ActionProps) {
  const excerpt = excerptOf(actionText(action), findings).replaceAll('\n', ' ⏎ ');
  return (
    <span className="action-line">
      <Code findings={findings}>{excerpt}</Code>
    </span>
  );
}

export function ActionBlock({ action, findings }: ActionProps) {
  const { icon: Icon, name } = kinds[action.kind];
  const text = actionText(action);
  const lines = text.split('\n').length;
  const hidden = countHidden(text);

  // Padding must not push the dangerous part out of sight.
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const mark = box.current?.querySelector('mark');
    if (mark) box.current?.scrollTo({ top: mark.offsetTop - box.current.clientHeight / 2 });
  }, [text]);

  return (
    <div className="stack tight">
      <div className="action-block">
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
