/** Text that an agent or a user wrote. It is only ever text, and nothing in it can hide or reorder itself. */
import './actions.css';
import { Fragment, useMemo, type ReactNode } from 'react';
import { excerptOf, spelledOut, segmentsOf, type Cause } from './segments.js';

/** A line that broke after the dash of `-rf` would read as another command. */
const option = /(?<=^|\s)(-[\w-]{1,22})/;
const mostOptions = 100;

function withWholeOptions(text: string): ReactNode {
  const parts = text.split(option);
  if (parts.length > mostOptions * 2) return text;
  return parts.map((part, index) =>
    index % 2 === 1 ? (
      <span key={index} className="unbroken">
        {part}
      </span>
    ) : (
      part
    ),
  );
}

function Spelled({ text }: { text: string }) {
  return spelledOut(text).map((piece, index) =>
    piece.hidden ? (
      <span key={index} className="hidden-character">
        {piece.text}
      </span>
    ) : (
      <Fragment key={index}>{withWholeOptions(piece.text)}</Fragment>
    ),
  );
}

export function Text({ children }: { children: string }) {
  return (
    <bdi>
      <Spelled text={children} />
    </bdi>
  );
}

const none: readonly Cause[] = [];

interface CodeProps {
  children: string;
  findings?: readonly Cause[];
  /** Cuts it short, for a list. */
  excerpt?: boolean;
}

/** Code, with the part that each of `findings` is about highlighted. */
export function Code({ children, findings = none, excerpt }: CodeProps) {
  const segments = useMemo(() => {
    const whole = segmentsOf(children, findings);
    return excerpt ? excerptOf(whole) : whole;
  }, [children, findings, excerpt]);
  return (
    <code className="code">
      {segments.map(({ text, tone }, index) =>
        tone ? (
          <mark key={index} data-tone={tone}>
            <Spelled text={text} />
          </mark>
        ) : (
          <Spelled key={index} text={text} />
        ),
      )}
    </code>
  );
}
