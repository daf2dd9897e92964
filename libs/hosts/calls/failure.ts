/** How what an agent is told begins: when it is refused, and when there is no verdict. */
export const blocked = 'Gatehouse blocked this action.';
const unchecked = 'Gatehouse could not check this action, so it is blocked.';

export const failureReason = (error: unknown): string =>
  `${unchecked} ${error instanceof Error ? error.message : String(error)}`;

/** Whether a host's error only passes on the hook's refusal, perhaps after a few words of its own. */
export const isRefusal = (message: unknown): boolean =>
  typeof message === 'string' && [blocked, unchecked].some((start) => message.slice(0, 200).includes(start));
