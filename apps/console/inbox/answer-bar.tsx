/** The four choices, by button and by key. The two that leave a grant standing are confirmed first. */
import { Ban, Check } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Answer, Approval, Choice } from '#client';
import { Button } from '../design/button.js';
import { Failure } from '../design/failure.js';
import { TextField } from '../design/fields.js';
import { useArmed } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import type { Standing } from './coverage.js';
import { standingOf } from './demands.js';
import { GrantDialog } from './grant-dialog.js';
import { useShortcuts } from './shortcuts.js';
import { useAnswer } from './use-answer.js';

const choices = [
  { choice: 'deny', name: 'Deny', key: 'd', look: 'danger', icon: Ban },
  { choice: 'always', name: 'Always', key: 'a' },
  { choice: 'session', name: 'This session', key: 's' },
  { choice: 'once', name: 'Allow once', key: 'o', look: 'primary', icon: Check },
] as const;

/** An approval that has only just appeared takes no answer, so a double press cannot approve what nobody has read. */
const armsAfter = 400;

export interface Answering {
  /** False for an approval that opened by itself. It takes no answer by key. */
  chosen: boolean;
  onAnswered: () => void;
}

/** The comment box and the dialog outlast the approval, or the keys that were meant for them would reach the page. */
export function AnswerBar({ approval, chosen, onAnswered }: Answering & { approval: Approval }) {
  const box = useRef<HTMLInputElement>(null);
  // Undefined until the box has had the focus.
  const [comment, setComment] = useState<string>();
  const [confirming, setConfirming] = useState<Standing>();
  const armed = useArmed(armsAfter);
  const answer = useAnswer(approval, onAnswered);
  const waiting = approval.status === 'pending';
  const standing = standingOf(approval, useSession().key);
  const isOffered = (choice: Choice) =>
    approval.choices.includes(choice) && (standing === 'open' || (standing === 'approved' && choice === 'deny'));
  const submit = (given: Answer) => answer.submit({ ...given, comment });

  const isOpen = (choice: Choice) => waiting && armed && !answer.isPending && isOffered(choice);
  function choose(choice: Choice) {
    if (!isOpen(choice)) return;
    answer.dismiss();
    if (choice === 'session' || choice === 'always') setConfirming(choice);
    else submit({ choice });
  }
  useShortcuts({
    c: () => box.current?.focus(),
    ...(chosen && Object.fromEntries(choices.map(({ key, choice }) => [key, () => choose(choice)]))),
  });

  const isUnsent = !waiting && comment && !answer.isPending && !answer.wasTaken;
  return (
    <>
      <div className="answer-comment stack">
        {!confirming && <Failure error={answer.error} />}
        {(waiting || comment !== undefined) && (
          <TextField
            ref={box}
            label="Comment"
            bare
            placeholder="Add a comment for the record (optional)"
            aria-keyshortcuts="c"
            maxLength={2000}
            hint={isUnsent && 'This request has ended, so your comment was not sent.'}
            value={comment ?? ''}
            onChange={setComment}
            onFocus={() => setComment(comment ?? '')}
            onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
          />
        )}
        {waiting && !chosen && (
          <p className="faint keyboard-only">
            This opened by itself. To answer it by key, press <kbd>J</kbd> first.
          </p>
        )}
      </div>
      {waiting && (
        <div className="answer-bar" role="group" aria-label="Answer">
          {choices.map(({ choice, name, key, ...look }) => (
            <Button
              key={choice}
              {...look}
              aria-keyshortcuts={key}
              data-offered={isOffered(choice)}
              disabled={!isOpen(choice)}
              busy={answer.isPending && answer.input?.choice === choice}
              onClick={() => choose(choice)}
            >
              {name}
              <kbd aria-hidden>{key.toUpperCase()}</kbd>
            </Button>
          ))}
        </div>
      )}
      {confirming && !answer.data && !answer.wasTaken && (
        <GrantDialog
          approval={approval}
          choice={confirming}
          change={answer}
          onAnswer={submit}
          onClose={() => setConfirming(undefined)}
        />
      )}
    </>
  );
}
