/** Where the log is streamed. */
import { Body, Controller, Delete, Get, Patch, Post } from '@nestjs/common';
import { CreatedSink, NewSink, pageOf, Sink, SinkChange, SinkTest } from '#contract';
import { ChangeSink, CreateSink, GetSink, ListSinks, RemoveSink, RetrySink, TestSink } from '#sinks';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1/sinks')
export class SinksController extends BusController {
  @Get()
  @Route({ allow: 'admin', summary: 'List the sinks, with their lag and last error', returns: pageOf(Sink) })
  list(@Who() who: Principal) {
    return this.queries.execute(new ListSinks(who));
  }

  @Post()
  @Route({
    allow: 'admin',
    summary: 'Stream the log to a webhook, Splunk, OTLP or S3',
    returns: CreatedSink,
    status: 201,
    idempotent: true,
  })
  create(@Who() who: Principal, @Body({ schema: NewSink }) sink: NewSink) {
    return this.commands.execute(new CreateSink(who, sink));
  }

  @Get(':id')
  @Route({ allow: 'admin', summary: "Read a sink's settings, lag and last error", returns: Sink })
  get(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetSink(who, id));
  }

  @Patch(':id')
  @Route({ allow: 'admin', summary: 'Pause a sink, or change its settings or tokens; its cursor stays', returns: Sink })
  change(@Who() who: Principal, @Id() id: string, @Body({ schema: SinkChange }) change: SinkChange) {
    return this.commands.execute(new ChangeSink(who, id, change));
  }

  @Post(':id/test')
  @Route({ allow: 'admin', summary: 'Send a sink a test, and say how it went', returns: SinkTest })
  test(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new TestSink(who, id));
  }

  @Post(':id/retry')
  @Route({ allow: 'admin', summary: "Make a sink's next attempt due now; 409 while it is paused", returns: Sink })
  retry(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RetrySink(who, id));
  }

  @Delete(':id')
  @Route({ allow: 'admin', summary: 'Remove a sink, with its cursor and its tokens', idempotent: true })
  remove(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RemoveSink(who, id));
  }
}
