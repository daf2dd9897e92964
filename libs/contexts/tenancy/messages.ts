/** The commonest shapes of the commands and queries that a route sends for a caller. */
import { Command, Query } from '@nestjs/cqrs';
import type { Caller } from './caller.js';

export abstract class CallerQuery<Result> extends Query<Result> {
  constructor(readonly caller: Caller) {
    super();
  }
}

export abstract class QueryById<Result> extends CallerQuery<Result> {
  constructor(
    caller: Caller,
    readonly id: string,
  ) {
    super(caller);
  }
}

/** `query` is the request's query string, parsed. */
export abstract class FilteredQuery<Filter, Result> extends CallerQuery<Result> {
  constructor(
    caller: Caller,
    readonly query: Filter,
  ) {
    super(caller);
  }
}

export abstract class CommandById<Result> extends Command<Result> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
  ) {
    super();
  }
}
