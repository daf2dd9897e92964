/** Allowlist suggestions. */
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import {
  AppliedSuggestions,
  DismissedSuggestions,
  SuggestionIds,
  SuggestionList,
  SuggestionQuery,
  SuggestionRun,
} from '#contract';
import { ApplySuggestions, DismissSuggestions, GetSuggestionRun, ListSuggestions, MineSuggestions } from '#suggestions';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1/suggestions')
export class SuggestionsController extends BusController {
  @Get()
  @Route({ allow: 'admin', summary: 'List the allowlist entries that the last run suggests', returns: SuggestionList })
  list(@Who() who: Principal, @Query({ schema: SuggestionQuery }) query: SuggestionQuery) {
    return this.queries.execute(new ListSuggestions(who, query));
  }

  @Post('runs')
  @Route({ allow: 'admin', summary: 'Mine the history now', returns: SuggestionRun, status: 202, idempotent: true })
  mine(@Who() who: Principal) {
    return this.commands.execute(new MineSuggestions(who));
  }

  @Get('runs/:id')
  @Route({ allow: 'admin', summary: 'Read how a run stands', returns: SuggestionRun })
  run(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetSuggestionRun(who, id));
  }

  @Post('apply')
  @Route({ allow: 'admin', summary: 'Publish suggestions; 409 if one no longer holds', returns: AppliedSuggestions })
  apply(@Who() who: Principal, @Body({ schema: SuggestionIds }) { ids }: SuggestionIds) {
    return this.commands.execute(new ApplySuggestions(who, ids));
  }

  @Post('dismiss')
  @Route({ allow: 'admin', summary: 'Dismiss suggestions for good', returns: DismissedSuggestions })
  dismiss(@Who() who: Principal, @Body({ schema: SuggestionIds }) { ids }: SuggestionIds) {
    return this.commands.execute(new DismissSuggestions(who, ids));
  }
}
