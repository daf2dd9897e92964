/** Version 0.1.0 refuses a request that has a field which it does not know. */
import { ActionRefused, GatehouseError, type Client } from '#client';
import type { Action, DecisionRequest } from '#contract';

/** Only this fault: if any invalid value led to a second try, an agent could get its script left unread. */
function isUnknownField(error: unknown): boolean {
  const cause = error instanceof ActionRefused ? error.cause : error;
  if (!(cause instanceof GatehouseError) || cause.status !== 400) return false;
  return cause.problem?.errors?.every(({ message }) => message.startsWith('Unrecognized key')) === true;
}

function olderAction(action: Action): Action {
  if (action.kind === 'file') return { ...action, replaces: undefined };
  return action.kind === 'tool' ? { ...action, annotations: undefined } : action;
}

const retrying =
  <Request extends DecisionRequest, Options, Answer>(send: (request: Request, options?: Options) => Promise<Answer>) =>
  (request: Request, options?: Options): Promise<Answer> =>
    send(request, options).catch((error: unknown) => {
      if (!isUnknownField(error)) throw error;
      const newer = { context: undefined, files: undefined, call_id: undefined, justification: undefined };
      return send({ ...request, ...newer, action: olderAction(request.action) }, options);
    });

/** Asks such a server once more, without the newer fields. */
export const forAnyServer = (client: Client): Client => ({
  ...client,
  decide: retrying(client.decide),
  evaluate: retrying(client.evaluate),
  guard: retrying((request, options) => client.guard(request, options)),
});
