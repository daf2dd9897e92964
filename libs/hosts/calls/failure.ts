/** What an agent is told when there is no verdict. */
export const failureReason = (error: unknown): string =>
  `Gatehouse could not check this action, so it is blocked. ${error instanceof Error ? error.message : String(error)}`;
