/** A request that changes something. It is sent once at a time, as it stood when it was asked for, and never fails unseen. */
import { useEffect, useRef, useState } from 'react';
import { toast } from '../design/toasts.js';
import { clearFailure, reportFailure } from './failures.js';
import { endsSignIn, queryClient } from './query-client.js';

interface ChangeOptions<Result, Input> {
  /** Its subject in the list of failures, such as "Issuing the key". */
  what: string | ((input: Input) => string);
  /** The first words of the keys of the queries that it makes stale. */
  refreshes?: readonly string[];
  confirmation?: (result: Result) => string | undefined;
  /** Not called once the person has left the component. */
  onDone?: (result: Result) => void;
  /** For a result that is shown once: what to tell a person who left before it came. */
  ifUnseen?: string;
}

/** What a form needs to know of its change. */
export interface ChangeState {
  isPending: boolean;
  error?: Error;
  dismiss: () => void;
}

export interface Change<Result, Input> extends ChangeState {
  submit: (input: Input) => void;
  /** That of the latest submission. */
  input?: Input;
  data?: Result;
}

export function useChange<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  { what: subject, refreshes = [], confirmation, onDone, ifUnseen }: ChangeOptions<Result, Input>,
): Change<Result, Input> {
  const [state, setState] = useState<Omit<Change<Result, Input>, 'submit' | 'dismiss'>>({ isPending: false });
  // Not state, because a second click can come before the next render.
  const { current: request } = useRef({ sending: false, mounted: true });
  useEffect(() => {
    request.mounted = true;
    return () => void (request.mounted = false);
  }, [request]);

  async function attempt(input: Input) {
    if (request.sending) return;
    request.sending = true;
    const what = typeof subject === 'string' ? subject : subject(input);
    clearFailure(request);
    setState({ isPending: true, input });
    try {
      const data = await send(input);
      setState({ isPending: false, input, data });
      const said = confirmation?.(data);
      if (said) toast(said);
      if (request.mounted) onDone?.(data);
      else if (ifUnseen) reportFailure(request, { what, error: new Error(ifUnseen) });
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      setState({ isPending: false, input, error });
      if (!endsSignIn(error))
        reportFailure(request, { what, error, retry: ifUnseen ? undefined : () => void attempt(input) });
    } finally {
      request.sending = false;
      // After a refusal too: the usual cause is that somebody else changed the same thing.
      for (const name of refreshes) void queryClient.invalidateQueries({ queryKey: [name] });
    }
  }

  function dismiss() {
    clearFailure(request);
    setState((last) => ({ ...last, error: undefined }));
  }
  return { ...state, submit: (input) => void attempt(input), dismiss };
}
