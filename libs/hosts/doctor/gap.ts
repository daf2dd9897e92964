/** One way in which a user or a project can get round a hook. */
import type { Platform } from '../managed/places.js';

export interface Gap {
  /** `redirects` changes who answers, or what code runs as the hook. */
  readonly effect: 'redirects' | 'turns_off';
  readonly by: 'user' | 'project';
  /** Completes "through …". */
  readonly through: string;
  /** What it takes to close it, if anything does: a hook in the administrator's settings, or a pinned one. */
  readonly closedBy?: 'managed' | 'pin';
  /** The only platform that has it. */
  readonly platform?: Platform;
  /** The doctor looks for these in the settings even if the hook is pinned. */
  readonly variables?: readonly string[];
}

const gapWith =
  (effect: Gap['effect']) =>
  (by: Gap['by'], through: string, more?: Pick<Gap, 'closedBy' | 'platform' | 'variables'>): Gap => ({
    effect,
    by,
    through,
    ...more,
  });

export const redirects = gapWith('redirects');
export const turnsOff = gapWith('turns_off');
