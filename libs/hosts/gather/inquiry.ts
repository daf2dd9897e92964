/** What gathering for one action starts from, and what it yields. */
import type { Action, RequestContext, SentFiles } from '#contract';
import type { CallStart } from './own-work/journal.js';
import type { Place } from './place.js';

export interface Inquiry {
  readonly action: Action;
  readonly place: Place;
  /** The session's, if there is a session. */
  readonly journal: string | undefined;
  /** The time by which it must be done. */
  readonly until: number;
  /** Whether the text of files may leave this machine. */
  readonly sendsFiles: boolean;
}

export interface Gathered {
  readonly context?: RequestContext;
  readonly files?: SentFiles;
  /** Called if the action goes ahead, which may be long after it was judged. */
  readonly start?: () => Promise<CallStart>;
}

/** Where the disk was not looked at, any path may be behind a link. Saying nothing would let build output be deleted unasked. */
export const nothingIsOwn = ({ workspace, folder }: Place): RequestContext => ({
  absent: [],
  links: [workspace?.path ?? folder],
});
