/** A unified diff, without its header. */
import './actions.css';
import { count } from '../design/format.js';
import { Code } from './text.js';

const lineKinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'place' };
const mostLines = 2000;

export function Patch({ patch, label }: { patch: string; label: string }) {
  const lines = patch
    .slice(Math.max(0, patch.search(/^@@/m)))
    .trimEnd()
    .split('\n');
  return (
    <pre className="patch" tabIndex={0} role="group" aria-label={label}>
      {lines.slice(0, mostLines).map((line, index) => (
        <span key={index} data-line={lineKinds[line.charAt(0)]}>
          <Code>{line}</Code>
        </span>
      ))}
      {lines.length > mostLines && <span data-line="place">and {count(lines.length - mostLines, 'more line')}</span>}
    </pre>
  );
}
