/** Describes an exception inside the engine, for the server's log. */

/** Its kind and its stack. The message is left out, because it may quote the raw action. */
export function describeFault(error: unknown): string {
  if (!(error instanceof Error)) return 'Error';
  const [heading, stack = ''] = [String(error), error.stack];
  return error.name + (stack.startsWith(heading) ? stack.slice(heading.length) : '');
}
