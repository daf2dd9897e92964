/** The list of approvals. */
import { useEffect, useRef, type ReactNode } from 'react';
import { NavLink, type To } from 'react-router';
import type { Approval } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { StatusBadge } from '../actions/verdicts.js';
import { When } from '../design/time.js';
import { Countdown } from './countdown.js';

interface QueueProps {
  approvals: readonly Approval[];
  openId: string;
  linkTo: (approval: Approval) => To;
  footer: ReactNode;
}

const risksOf = ({ findings }: Approval) => [
  ...new Set(findings.filter(({ cleared }) => !cleared).map(({ category }) => category)),
];

export function Queue({ approvals, openId, linkTo, footer }: QueueProps) {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [openId]);
  return (
    <div className="queue">
      <nav className="card" aria-label="Approvals">
        <ul ref={list}>
          {approvals.map((approval) => (
            <li key={approval.id}>
              <NavLink to={linkTo(approval)}>
                <span className="queue-head">
                  <strong>
                    <Text>{approval.key_name}</Text>
                  </strong>
                  {approval.status === 'pending' ? (
                    <Countdown until={approval.expires_at} />
                  ) : (
                    <StatusBadge status={approval.status} />
                  )}
                </span>
                <ActionLine action={approval.action} findings={approval.findings} />
                <span className="faint">
                  {[approval.fleet, ...risksOf(approval), ...(approval.repeats ? ['repeat'] : [])].join(' · ')}
                  {approval.settled_at && (
                    <>
                      {' '}
                      · <When time={approval.settled_at} />
                    </>
                  )}
                </span>
              </NavLink>
            </li>
          ))}
        </ul>
        {approvals.length === 0 && <p className="queue-note faint">Nothing else is here.</p>}
        {footer}
      </nav>
      <p className="faint row keyboard-only">
        <kbd>J</kbd> next <kbd>K</kbd> previous
      </p>
    </div>
  );
}
