/** The list of suggestions, for any window of days. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { SuggestionList, SuggestionQuery } from '#contract';
import { FilteredQuery, fleetInView } from '#tenancy';
import { StoredSuggestions } from './stored-suggestions.js';
import { qualifies, rank, windowOf } from './mining/ranking.js';

export class ListSuggestions extends FilteredQuery<SuggestionQuery, SuggestionList> {}

@QueryHandler(ListSuggestions)
export class ListSuggestionsHandler implements IQueryHandler<ListSuggestions> {
  constructor(private readonly stored: StoredSuggestions) {}

  async execute({ caller, query }: ListSuggestions): Promise<SuggestionList> {
    const fleet = fleetInView(caller, query.fleet);
    const { basis, now, run, minedAt, suggestions } = await this.stored.read(caller.tenantId, fleet);
    const window = windowOf(now.getTime(), query.days, query.min_count);
    const valid = await this.stored.stillValid(
      basis,
      suggestions.filter((each) => qualifies(each, window)),
    );
    const ranked = rank(valid, window);
    return {
      items: ranked.slice(0, query.limit).map(({ of, proposal }) => ({ id: of.id, ...proposal })),
      next: null,
      total: ranked.length,
      mined_at: minedAt?.toISOString() ?? null,
      run: run ?? null,
    };
  }
}
