/** The four choices, by button and by key. The two that leave a grant standing are confirmed first. */
import { useQueryClient } from '@tanstack/react-query';
import { Ban, Check } from 'lucide-react';
import { useState } from 'react';
import type { Answer, Approval, Choice } from '#client';
import { Button } from '../design/button.js';
import { TextField } from '../design/fields.js';
import { useArmed } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import type { Standing } from './coverage.js';
import { GrantDialog } from './grant-dialog.js';
import { useShortcuts } from './shortcuts.js';
import { dropFromWaiting } from './waiting.js';

const choices = [
  { choice: 'deny', name: 'Deny', key: 'd', look: 'danger', icon: Ban },
  { choice: 'always', name: 'Always', key: 'a' },
  { choice: 'session', name: 'This session', key: 's' },
  { choice: 'once', name: 'Allow once', key: 'o', look: 'primary', icon: Check },
] as const;

const confirmations = {
  once: 'Allowed once.',
  session: 'Allowed for the session.',
  always: 'Allowed from now on.',
  deny: 'Denied.',
};

/** An approval that has only just appeared takes no answer, so a double press cannot approve what nobody has read. */
const armsAfter = 400;

export function AnswerBar({ approval, onAnswered }: { approval: Approval; onAnswered: () => void }) {
  const { api } = useSession();
  const queries = useQueryClient();
  const [comment, setComment] = useState('');
  const [confirming, setConfirming] = useState<Standing>();
  const armed = useArmed(armsAfter);

  const answer = useChange(
    (given: Answer) => api.approvals.answer(approval.id, { ...given, comment: comment.trim() || undefined }),
    {
      what: `Answering ${approval.key_name}`,
      refreshes: ['approvals', 'grants'],
      confirmation: ({ choice }) => confirmations[choice ?? 'deny'],
      onDone() {
        dropFromWaiting(queries, approval.id);
        onAnswered();
      },
    },
  );

  const isOpen = (choice: Choice) => armed && !answer.isPending && approval.choices.includes(choice);
  function choose(choice: Choice) {
    if (!isOpen(choice)) return;
    answer.dismiss();
    if (choice === 'session' || choice === 'always') setConfirming(choice);
    else answer.submit({ choice });
  }
  useShortcuts(Object.fromEntries(choices.map(({ key, choice }) => [key, () => choose(choice)])));

  return (
    <>
      <div className="answer-comment">
        <TextField
          label="Comment"
          bare
          placeholder="Add a comment for the record (optional)"
          maxLength={2000}
          value={comment}
          onChange={setComment}
        />
      </div>
      <div className="answer-bar" role="group" aria-label="Answer">
        {choices.map(({ choice, name, key, ...look }) => (
          <Button
            key={choice}
            {...look}
            aria-keyshortcuts={key}
            data-offered={approval.choices.includes(choice)}
            disabled={!isOpen(choice)}
            busy={answer.isPending && answer.input?.choice === choice}
            onClick={() => choose(choice)}
          >
            {name}
            <kbd aria-hidden>{key.toUpperCase()}</kbd>
          </Button>
        ))}
      </div>
      {confirming && (
        <GrantDialog
          approval={approval}
          choice={confirming}
          change={answer}
          onAnswer={answer.submit}
          onClose={() => setConfirming(undefined)}
        />
      )}
    </>
  );
}
