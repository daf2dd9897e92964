/** What the last run found, and whether it still holds. */
import { Injectable } from '@nestjs/common';
import { Database, readHead } from '#platform';
import { keyOf } from './mining/entry.js';
import { measureCandidates } from './mining/miner.js';
import type { Prompt } from './mining/prompt.js';
import { RecordedHistory, type Reading } from './recorded-history.js';
import { findLastDone, findSuggestions, type Stored } from './repository.js';
import { findRun } from './runs.js';
import { isSafe } from './safety/safety.js';

interface Basis extends Reading {
  /** The last event that the run read. */
  readonly through: number;
}

@Injectable()
export class StoredSuggestions {
  constructor(
    private readonly database: Database,
    private readonly history: RecordedHistory,
  ) {}

  /** The suggestions are read last, so they are never older than the run that is reported with them. */
  read(tenantId: string, fleet: string | null) {
    return this.database.tenant(tenantId, async (db) => {
      const { epoch, now } = await readHead(db);
      const run = await findRun(db);
      const done = await findLastDone(db);
      const basis: Basis = { tenantId, epoch, through: done?.through_seq ?? 0 };
      return { basis, now, run, minedAt: done?.finished_at, suggestions: await findSuggestions(db, fleet) };
    });
  }

  /**
   * Since the run, a publication may have allowed or forbidden a command, or a person may have denied it. And the worker
   * that stored it may have been of a version that took more for safe.
   */
  async stillValid(basis: Basis, stored: readonly Stored[]): Promise<Stored[]> {
    const suggestions = stored.filter(({ pattern }) => isSafe(pattern));
    if (suggestions.length === 0) return [];
    const valid = new Set((await measureCandidates(suggestions, this.promptsFor(basis, suggestions))).map(keyOf));
    return suggestions.filter((suggestion) => valid.has(keyOf(suggestion)));
  }

  private async *promptsFor(basis: Basis, suggestions: readonly Stored[]): AsyncGenerator<Prompt> {
    const examples = new Set(suggestions.flatMap((each) => each.examples.map(({ seq }) => seq)));
    yield* this.history.at(basis, [...examples]);
    yield* this.history.deniedAfter(basis, basis.through);
  }
}
