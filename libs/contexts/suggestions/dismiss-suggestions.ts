/** Dismissing suggestions for good. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type DismissedSuggestions } from '#contract';
import { EventLog } from '#platform';
import { inFleet, type Caller } from '#tenancy';
import { suggestionDismissed } from './events.js';

export const noSuchSuggestion = (id: string): Refusal =>
  new Refusal(
    'not-found',
    `There is no suggestion ${id}: it may have been applied, dismissed or dropped. List the suggestions again.`,
    { id },
  );

export class DismissSuggestions extends Command<DismissedSuggestions> {
  constructor(
    readonly caller: Caller,
    readonly ids: readonly string[],
  ) {
    super();
  }
}

@CommandHandler(DismissSuggestions)
export class DismissSuggestionsHandler implements ICommandHandler<DismissSuggestions> {
  constructor(private readonly log: EventLog) {}

  /** Dismissing one again changes nothing. */
  execute({ caller, ids }: DismissSuggestions): Promise<DismissedSuggestions> {
    const dismissed = [...new Set(ids)];
    return this.log.transact(caller.tenantId, async (tx) => {
      const layersIn = async (table: 'suggestions' | 'dismissed_suggestions') => {
        const rows = await tx.db
          .selectFrom(table)
          .select(['id', 'fleet'])
          .where('id', 'in', dismissed)
          .where(inFleet(caller.fleet))
          .execute();
        return new Map(rows.map(({ id, fleet }) => [id, fleet]));
      };
      const [offered, gone] = [await layersIn('suggestions'), await layersIn('dismissed_suggestions')];
      const events = dismissed
        .filter((id) => !gone.has(id))
        .map((id) => {
          const fleet = offered.get(id);
          if (fleet === undefined) throw noSuchSuggestion(id);
          return suggestionDismissed({ suggestion_id: id, fleet });
        });
      await tx.append(caller.actor, ...events);
      return { dismissed };
    });
  }
}
