/** A few decisions, each with a link to its page. */
import '../overview/overview.css';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { MonitoredRule } from '#contract';
import { Code } from '../actions/text.js';
import { moment } from '../design/format.js';

export function Examples({ examples, children }: Pick<MonitoredRule, 'examples'> & { children?: ReactNode }) {
  return (
    <ul className="stack tight">
      {examples.map(({ id, at, text }) => (
        <li key={id} className="unused">
          <Code excerpt>{text}</Code>
          <Link className="faint" to={`/decisions/${id}`}>
            {moment(at)}
          </Link>
        </li>
      ))}
      {children && <li>{children}</li>}
    </ul>
  );
}
