/** What each format of an export provides. */
import type { LogEvent } from '#contract';
import type { Db } from '#platform';
import type { ExportRow } from '../repository.js';

/** Runs queries in a short transaction of their own. */
export type Read = <T>(work: (db: Db) => Promise<T>) => Promise<T>;

export interface Format {
  /** What comes before the first record. */
  opening(read: Read, wanted: ExportRow): Promise<string> | string;
  /** The records that a batch of events gives, each with its line ending. */
  records(read: Read, events: readonly LogEvent[], wanted: ExportRow): Promise<string[]> | string[];
}

export const isWanted = ({ fleet: only }: Pick<ExportRow, 'fleet'>, { fleet }: { fleet: string }): boolean =>
  only === null || only === fleet;
