/** Adds entries to a layer's allowlist, as an ordinary revision of its text. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Publication } from '#contract';
import { plural, withAllowlistEntries } from '#policy';
import type { Caller } from '#tenancy';
import { Publisher } from './publish.js';
import { Revisions } from './revisions.js';

const maxAttempts = 5;

@Injectable()
export class Allowlists {
  constructor(
    private readonly revisions: Revisions,
    private readonly publisher: Publisher,
  ) {}

  /** When somebody publishes in between, the entries are added to their text instead, unless it has them already. */
  async add(
    caller: Caller,
    fleet: string | null,
    patterns: readonly string[],
    suggestions: string[],
  ): Promise<Pick<Publication, 'revision'>> {
    // One request may add to several layers, so its key names no one publication. Adding an entry twice changes nothing.
    const author = { ...caller, idempotency: undefined };
    for (let attempt = 1; ; attempt++) {
      const { revision, source: current, files } = await this.revisions.read(caller, fleet);
      const source = withAllowlistEntries(current, patterns);
      if (source === undefined) {
        throw new Refusal(
          'conflict',
          'command_allowlist is written so that it cannot be changed alone, as through an alias. Add the entries by hand.',
        );
      }
      if (source === current) return { revision };
      const policy = { source, files, comment: `Apply ${plural(suggestions.length, 'allowlist suggestion')}` };
      try {
        return await this.publisher.publish(author, fleet, policy, { ifMatch: `"${revision}"`, suggestions });
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'precondition-failed') || attempt === maxAttempts) throw error;
      }
    }
  }
}
