/** What the policy demands of an approval, and who has answered so far. */
import type { Approval, Demand, Key } from '#client';
import { mayAnswer, termsText } from '#contract';
import { Text } from '../actions/text.js';
import { Badge, Notice, Part } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';

export function DemandList({ demands }: { demands: readonly (Demand & { approved?: number })[] }) {
  return demands.map(({ approved, ...demand }, at) => (
    <p key={at}>
      {approved !== undefined && (
        <Badge tone={approved >= demand.count ? 'allow' : 'ask'}>
          {approved >= demand.count ? 'Met' : `${approved} so far`}
        </Badge>
      )}{' '}
      <Text>{termsText(demand)}</Text>{' '}
      <span className="faint">
        <Text>{demand.rule}</Text>
      </span>
    </p>
  ));
}

export function Demands({ approval: { demands, answers } }: { approval: Approval }) {
  if (!demands) return null;
  return (
    <Part title="Who must approve">
      <div className="stack tight">
        <DemandList demands={demands} />
        {answers.map(({ by, choice, at, comment }, index) => (
          <p key={index}>
            <strong>
              <Text>{by.id}</Text>
            </strong>{' '}
            answered “{choice}” via {by.via}, <When time={at} />
            {comment && (
              <>
                : “<Text>{comment}</Text>”
              </>
            )}
          </p>
        ))}
      </div>
    </Part>
  );
}

/** What can be told here. The server also knows a person's other keys and names. */
export function standingOf({ demands, answers }: Approval, { name, groups }: Key): 'outsider' | 'approved' | 'open' {
  if (!mayAnswer(demands, groups)) return 'outsider';
  return answers.some(({ by, choice }) => by.id === name && choice !== 'deny') ? 'approved' : 'open';
}

const standings = {
  outsider: 'You are in none of the groups that may answer this.',
  approved: 'Your approval is counted. You can still deny it.',
};

/** It stands above the request, since it says why the buttons are off. */
export function Standing({ approval }: { approval: Approval }) {
  const standing = standingOf(approval, useSession().key);
  return standing !== 'open' && <Notice tone="neutral">{standings[standing]}</Notice>;
}
