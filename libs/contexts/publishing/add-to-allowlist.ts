/** Adds entries to a layer's allowlist, as an ordinary revision of its text. */
import { Command, CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type Publication } from '#contract';
import { plural, withAllowlistEntries } from '#policy';
import type { Caller } from '#tenancy';
import { PublishPolicy } from './publish.js';
import { Revisions } from './revisions.js';

const maxAttempts = 5;

export class AddToAllowlist extends Command<Pick<Publication, 'revision'>> {
  constructor(
    readonly caller: Caller,
    readonly fleet: string | null,
    readonly patterns: readonly string[],
    readonly origin: { suggestions: string[] },
  ) {
    super();
  }
}

@CommandHandler(AddToAllowlist)
export class AddToAllowlistHandler implements ICommandHandler<AddToAllowlist> {
  constructor(
    private readonly revisions: Revisions,
    private readonly commands: CommandBus,
  ) {}

  /** When somebody publishes in between, the entries are added to their text instead, unless it has them already. */
  async execute({
    caller,
    fleet,
    patterns,
    origin: { suggestions },
  }: AddToAllowlist): Promise<Pick<Publication, 'revision'>> {
    // One request may add to several layers, so its key names no one publication. Adding an entry twice changes nothing.
    const publisher = { ...caller, idempotency: undefined };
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
        return await this.commands.execute(
          new PublishPolicy(publisher, fleet, policy, { ifMatch: `"${revision}"`, suggestions }),
        );
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'precondition-failed') || attempt === maxAttempts) throw error;
      }
    }
  }
}
