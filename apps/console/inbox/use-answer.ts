/** Sends the answer to one approval. */
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { Answer, Approval } from '#client';
import { actionText, grantLimits, phraseText, progressText } from '#contract';
import { moment } from '../design/format.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { recordOutcome } from './use-pending.js';

const confirmations = {
  once: 'Allowed once.',
  session: 'Allowed, with a grant for the session.',
  always: 'Allowed, with a grant for the fleet.',
  deny: 'Denied.',
};

/** A failure names the choice, because Try again sends that one. */
const attempts = {
  once: 'Allowing ',
  session: 'Allowing for the session ',
  always: 'Always allowing ',
  deny: 'Denying ',
};

/** An answer that takes longer is no longer felt as the effect of the key press. */
const promptWithin = 2000;

/** `onPrompt` is called if the answer is taken promptly, and the person has done nothing else meanwhile. */
export function useAnswer(approval: Approval, onPrompt: () => void) {
  const { api, key } = useSession();
  const queries = useQueryClient();
  const promptUntil = useRef(0);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['keydown', 'pointerdown'])
      addEventListener(type, () => (promptUntil.current = 0), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);

  async function send(given: Answer) {
    promptUntil.current = Date.now() + promptWithin;
    const settled = await api.approvals.answer(approval.id, given);
    recordOutcome(queries, settled);
    return settled;
  }
  const answer = useChange(send, {
    what: ({ choice }) => phraseText([attempts[choice], { quote: actionText(approval.action) }], 60),
    refreshes: ['approvals', 'grants'],
    confirmation: (settled) =>
      settled.status === 'pending'
        ? `Your approval is counted. ${progressText(settled)}`
        : `${confirmations[settled.choice ?? 'deny']} ${grantLimits(settled, moment)}`.trim(),
    onDone: () => Date.now() < promptUntil.current && onPrompt(),
  });

  // When only the reply was lost, the approval itself soon shows that the answer was taken.
  const wasTaken = approval.answers.some(({ by, choice }) => by.key_id === key.id && choice === answer.input?.choice);
  const { error, dismiss } = answer;
  useEffect(() => {
    if (error && wasTaken) dismiss();
  });
  return { ...answer, wasTaken };
}
