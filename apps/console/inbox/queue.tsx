/** The list of approvals. */
import { useEffect, useRef, type ReactNode } from 'react';
import { NavLink, type To } from 'react-router';
import type { Approval } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { riskName, StatusBadge } from '../actions/verdicts.js';
import { Badge } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { Countdown } from './countdown.js';
import { useStableRows } from './use-stable-rows.js';

interface QueueProps {
  approvals: readonly Approval[];
  openId: string;
  linkTo: (approval: Approval) => To;
  footer: ReactNode;
}

const risksOf = ({ findings }: Approval) => [...new Set(findings.filter(({ cleared }) => !cleared).map(riskName))];

export function Queue({ approvals, openId, linkTo, footer }: QueueProps) {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [openId]);
  const { rows, hover } = useStableRows(approvals);
  // Beside an open approval the list is one stop for Tab, and J and K move within it.
  const tabStop = (approvals.find(({ id }) => id === openId) ?? approvals[0])?.id;
  return (
    <div className="queue">
      <nav className="card" aria-label="Approvals">
        <ul ref={list} {...hover}>
          {rows.map(({ row: approval, isGone }) => (
            <li key={approval.id}>
              <NavLink to={linkTo(approval)} tabIndex={openId && approval.id !== tabStop ? -1 : undefined}>
                <span className="queue-head">
                  <strong>
                    <Text>{approval.key_name}</Text>
                  </strong>
                  {isGone && approval.status === 'pending' ? (
                    <Badge>Ended</Badge>
                  ) : approval.status === 'pending' ? (
                    <Countdown until={approval.expires_at} />
                  ) : (
                    <StatusBadge status={approval.status} />
                  )}
                </span>
                <ActionLine action={approval.action} findings={approval.findings} />
                <span className="faint">
                  {[
                    approval.fleet,
                    ...risksOf(approval),
                    ...(approval.status === 'pending' && approval.required > 1
                      ? [`${approval.answers.length} of ${approval.required} approvals`]
                      : []),
                    ...(approval.repeats ? ['repeat'] : []),
                  ].join(' · ')}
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
        {rows.length === 0 && <p className="queue-note faint">Nothing else is here.</p>}
        {footer}
      </nav>
      <p className="faint row keyboard-only">
        <kbd>J</kbd> next <kbd>K</kbd> previous <kbd>C</kbd> comment
      </p>
    </div>
  );
}
