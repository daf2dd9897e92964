/** What an environment variable can do to the hook. */

export interface Risk {
  /**
   * The doctor fails a project that sets any. `redirects` changes who answers, so the hook itself refuses it from a
   * project. `disables` fails the check in a person's own settings too.
   */
  readonly effect: 'redirects' | 'disables' | 'weakens';
  /** Completes "which …". */
  readonly does: string;
}

export const redirects = (does: string): Risk => ({ effect: 'redirects', does });
export const weakens = (does: string): Risk => ({ effect: 'weakens', does });

export const movesSettings = weakens('moves the settings that hold the hook');
export const changesStart = weakens('changes how the hook is started');
export const choosesPrograms = weakens('chooses the programs that start the hook');
export const disablesHooks: Risk = { effect: 'disables', does: 'can turn every hook off' };
