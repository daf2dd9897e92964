/** Wires up suggestions. */
import { Module } from '@nestjs/common';
import { PublishingModule } from '#publishing';
import { EventLog } from '#platform';
import { ApplySuggestionsHandler } from './apply-suggestions.js';
import { DismissSuggestionsHandler } from './dismiss-suggestions.js';
import { StoredSuggestions } from './stored-suggestions.js';
import { ListSuggestionsHandler } from './list-suggestions.js';
import { MiningJob } from './mining-job.js';
import { suggestionsProjection } from './projection.js';
import { RecordedHistory } from './recorded-history.js';
import { GetSuggestionRunHandler, MineSuggestionsHandler } from './runs.js';

@Module({
  imports: [PublishingModule],
  providers: [
    RecordedHistory,
    StoredSuggestions,
    MiningJob,
    MineSuggestionsHandler,
    GetSuggestionRunHandler,
    ListSuggestionsHandler,
    ApplySuggestionsHandler,
    DismissSuggestionsHandler,
  ],
})
export class SuggestionsModule {
  constructor(log: EventLog) {
    log.project(suggestionsProjection);
  }
}
