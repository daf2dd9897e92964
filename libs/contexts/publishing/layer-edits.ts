/** Small changes to a layer's text, each published as an ordinary revision. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Publication, type Revision } from '#contract';
import { plural, withAllowlistEntries } from '#policy';
import type { Caller } from '#tenancy';
import { Publisher } from './publish.js';
import { Revisions } from './revisions.js';

const maxAttempts = 5;

@Injectable()
export class LayerEdits {
  constructor(
    private readonly revisions: Revisions,
    private readonly publisher: Publisher,
  ) {}

  addToAllowlist(
    caller: Caller,
    fleet: string | null,
    patterns: readonly string[],
    suggestions: string[],
  ): Promise<Publication> {
    const comment = `Apply ${plural(suggestions.length, 'allowlist suggestion')}`;
    return this.edit(caller, fleet, { comment, suggestions }, (current) => {
      const source = withAllowlistEntries(current, patterns);
      if (source !== undefined) return source;
      throw new Refusal(
        'conflict',
        'command_allowlist is written so that it cannot be changed alone, as through an alias. Add the entries by hand.',
      );
    });
  }

  /** When somebody publishes in between, the change is made to their text instead. */
  async edit(
    caller: Caller,
    fleet: string | null,
    { comment, suggestions }: { comment: string; suggestions?: string[] },
    change: (source: string) => string,
  ): Promise<Publication> {
    // One request may change several layers, so its key names no one publication. Making a change twice does no more.
    const author = { ...caller, idempotency: undefined };
    for (let attempt = 1; ; attempt++) {
      const { source: current, files, ...stored } = await this.revisions.read(caller, fleet);
      const source = change(current);
      // Only a layer that has been published can need no change.
      if (source === current) return { ...(stored as Revision), warnings: [], unchanged: true };
      try {
        const terms = { ifMatch: `"${stored.revision}"`, suggestions };
        return await this.publisher.publish(author, fleet, { source, files, comment }, terms);
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'precondition-failed') || attempt === maxAttempts) throw error;
      }
    }
  }
}
