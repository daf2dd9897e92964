/** Confirms an answer that leaves a grant standing, and lets the approver choose how wide and how long. */
import { useState } from 'react';
import type { Answer, Approval, Scope } from '#client';
import { longestGrant, organisationRules } from '#contract';
import { FormDialog } from '../design/dialog.js';
import { Segmented, SelectField } from '../design/fields.js';
import { duration } from '../design/format.js';
import { Facts, Notice } from '../design/surfaces.js';
import type { ChangeState } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { coverageFacts, naturalEnd, WhoIsCovered, type Standing } from './coverage.js';
import { Outcome } from './outcome.js';

const scopes = { exact: 'Exactly this', rule: 'The whole rule' };
const limits = {
  0: 'No time limit',
  3600: '1 hour',
  28_800: '8 hours',
  86_400: '1 day',
  604_800: '7 days',
  2_592_000: '30 days',
};

interface GrantDialogProps {
  approval: Approval;
  choice: Standing;
  change: ChangeState;
  onAnswer: (answer: Answer) => void;
  onClose: () => void;
}

export function GrantDialog({ approval, choice, onAnswer, ...dialog }: GrantDialogProps) {
  const [scope, setScope] = useState<Scope>('exact');
  const [limit, setLimit] = useState('0');
  const mayWiden = useSession().key.fleet === null || organisationRules(approval).length === 0;
  const ended = approval.status !== 'pending' && !dialog.change.isPending;
  const longest = longestGrant(approval.demands);
  const isCapped = Number.isFinite(longest);
  const seconds = Number(limit) || (isCapped ? longest : 0);
  const shorter = Object.entries(limits).filter(([each]) => Number(each) < longest);
  const options = {
    ...Object.fromEntries(shorter),
    ...(isCapped && { 0: `${duration(longest)}, the policy's limit` }),
  };
  const action = choice === 'always' ? 'Allow always' : 'Allow for this session';
  const destructive = approval.findings.some((finding) => finding.destructive && !finding.cleared);

  return (
    <FormDialog
      {...dialog}
      title={`${action}?`}
      action={action}
      onSubmit={() => onAnswer({ choice, scope, expires_in: seconds || undefined })}
      disabled={ended}
    >
      {ended && <Outcome approval={approval} />}
      {mayWiden ? (
        <Segmented label="Scope" options={scopes} value={scope} onChange={setScope} />
      ) : (
        <p className="faint">The organisation set this rule, so only one of its own approvers can grant all of it.</p>
      )}
      <Facts
        facts={{
          ...coverageFacts(approval, scope),
          For: <WhoIsCovered approval={approval} choice={choice} />,
          Lasts: `From now ${naturalEnd(approval, choice)}${seconds ? `, and ${duration(seconds)} at most` : ''}.`,
        }}
      />
      {scope === 'rule' && destructive && (
        <Notice tone="ask">This rule is destructive. Commands that you have not seen will run without asking.</Notice>
      )}
      <SelectField<string>
        label="Time limit"
        options={options}
        value={limit}
        onChange={setLimit}
        hint="You can revoke a grant at any time, under Access."
      />
    </FormDialog>
  );
}
