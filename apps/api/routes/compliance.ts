/** The log, and what an auditor makes of it. */
import { Readable } from 'node:stream';
import { Body, Controller, Get, Header, Post, Put, Query, StreamableFile } from '@nestjs/common';
import {
  CheckChain,
  CountDecisions,
  DownloadExport,
  EraseDecision,
  GetChainState,
  GetDecision,
  GetExport,
  GetLastingStart,
  GetMonitoring,
  GetRetention,
  GetSigningKey,
  GetSummary,
  GetUnused,
  ListCheckpoints,
  ListEvents,
  ListExports,
  ListRecentAgents,
  PreviewErasure,
  RequestExport,
  SearchDecisions,
  SetRetention,
} from '#compliance';
import {
  AgentQuery,
  ChainState,
  Checkpoint,
  DecisionCount,
  DecisionEntry,
  DecisionFilter,
  DecisionQuery,
  DecisionStory,
  ErasedDecision,
  ErasurePreview,
  Export,
  LastingStart,
  LastingStartQuery,
  LogEvent,
  LogQuery,
  Monitoring,
  MonitoringQuery,
  NewErasure,
  NewExport,
  pageOf,
  PageQuery,
  RecentAgents,
  Retention,
  RetentionChange,
  RetentionQuery,
  SigningKey,
  Summary,
  SummaryQuery,
  Unused,
  UnusedQuery,
} from '#contract';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
class LogController extends BusController {
  @Get('events')
  @Route({
    allow: 'auditor',
    summary: 'Read the log; a page may be short while `next` is not null',
    returns: pageOf(LogEvent),
  })
  events(@Who() who: Principal, @Query({ schema: LogQuery }) query: LogQuery) {
    return this.queries.execute(new ListEvents(who, query));
  }

  @Get('decisions')
  @Route({
    allow: 'auditor',
    summary: 'Search decisions; a page may be short while `next` is not null',
    returns: pageOf(DecisionEntry),
  })
  search(@Who() who: Principal, @Query({ schema: DecisionQuery }) query: DecisionQuery) {
    return this.queries.execute(new SearchDecisions(who, query));
  }

  @Get('decisions/count')
  @Route({
    allow: 'auditor',
    summary: 'Count the decisions that a search finds, up to a bound',
    returns: DecisionCount,
  })
  count(@Who() who: Principal, @Query({ schema: DecisionFilter }) filter: DecisionFilter) {
    return this.queries.execute(new CountDecisions(who, filter));
  }

  @Get('decisions/agents')
  @Route({ allow: 'auditor', summary: 'List the agents that asked last', returns: RecentAgents })
  agents(@Who() who: Principal, @Query({ schema: AgentQuery }) query: AgentQuery) {
    return this.queries.execute(new ListRecentAgents(who, query));
  }

  @Get('decisions/:id')
  @Route({ allow: 'auditor', summary: "Read a decision's whole story", returns: DecisionStory })
  story(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetDecision(who, id));
  }

  @Get('summary')
  @Route({ allow: 'auditor', summary: 'Count decisions over time, by fleet and by rule', returns: Summary })
  summary(@Who() who: Principal, @Query({ schema: SummaryQuery }) query: SummaryQuery) {
    return this.queries.execute(new GetSummary(who, query));
  }

  @Get('summary/monitored')
  @Route({ allow: 'auditor', summary: 'Count what each monitored rule would have stopped', returns: Monitoring })
  monitored(@Who() who: Principal, @Query({ schema: MonitoringQuery }) query: MonitoringQuery) {
    return this.queries.execute(new GetMonitoring(who, query));
  }

  @Get('summary/unused')
  @Route({ allow: 'auditor', summary: 'List the policy entries and grants that went unused', returns: Unused })
  unused(@Who() who: Principal, @Query({ schema: UnusedQuery }) query: UnusedQuery) {
    return this.queries.execute(new GetUnused(who, query));
  }
}

@Controller('v1/exports')
class ExportsController extends BusController {
  @Post()
  @Route({ allow: 'auditor', summary: 'Start an export', returns: Export, status: 202, idempotent: true })
  request(@Who() who: Principal, @Body({ schema: NewExport }) wanted: NewExport) {
    return this.commands.execute(new RequestExport(who, wanted));
  }

  @Get()
  @Route({ allow: 'auditor', summary: 'List exports, newest first', returns: pageOf(Export) })
  list(@Who() who: Principal, @Query({ schema: PageQuery }) query: PageQuery) {
    return this.queries.execute(new ListExports(who, query));
  }

  @Get('lasting-start')
  @Route({ allow: 'auditor', summary: 'Find a start from which an export outlasts retention', returns: LastingStart })
  lastingStart(@Who() who: Principal, @Query({ schema: LastingStartQuery }) query: LastingStartQuery) {
    return this.queries.execute(new GetLastingStart(who, query));
  }

  @Get(':id')
  @Route({ allow: 'auditor', summary: "Read an export's status and progress", returns: Export })
  get(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetExport(who, id));
  }

  @Get(':id/download')
  @Route({
    allow: 'auditor',
    summary: 'Download an export; 409 until it is done, 410 once it is withdrawn',
    status: 200,
  })
  @Header('cache-control', 'no-store')
  async download(@Who() who: Principal, @Id() id: string) {
    const { format, filename, bytes, content } = await this.commands.execute(new DownloadExport(who, id));
    return new StreamableFile(Readable.from(content, { objectMode: false }), {
      type: format === 'csv' ? 'text/csv; charset=utf-8' : 'application/x-ndjson',
      disposition: `attachment; filename="${filename}"`,
      length: bytes,
    });
  }
}

@Controller('v1')
class ChainController extends BusController {
  @Get('chain')
  @Route({ allow: 'auditor', summary: 'Read what the last check of the chain found', returns: ChainState })
  state(@Who() who: Principal) {
    return this.queries.execute(new GetChainState(who));
  }

  @Post('chain/checks')
  @Route({
    allow: 'auditor',
    summary: 'Start a check of the whole chain',
    returns: ChainState,
    status: 202,
    idempotent: true,
  })
  check(@Who() who: Principal) {
    return this.commands.execute(new CheckChain(who));
  }

  @Get('chain/checkpoints')
  @Route({ allow: 'auditor', summary: 'List signed checkpoints, newest first', returns: pageOf(Checkpoint) })
  checkpoints(@Who() who: Principal, @Query({ schema: PageQuery }) query: PageQuery) {
    return this.queries.execute(new ListCheckpoints(who, query));
  }

  @Get('signing-key')
  @Route({
    allow: 'auditor',
    summary: "Read the public key of this tenant's exports and checkpoints",
    returns: SigningKey,
  })
  signingKey(@Who() who: Principal) {
    return this.queries.execute(new GetSigningKey(who));
  }
}

@Controller('v1')
class RetentionController extends BusController {
  @Get('retention')
  @Route({ allow: 'auditor', summary: 'Read how long decisions are kept, and what that erases', returns: Retention })
  get(@Who() who: Principal, @Query({ schema: RetentionQuery }) query: RetentionQuery) {
    return this.queries.execute(new GetRetention(who, query));
  }

  @Put('retention')
  @Route({
    allow: 'admin',
    summary: 'Set how long decisions are kept; 409 if `seen` is out of date',
    returns: Retention,
  })
  set(@Who() who: Principal, @Body({ schema: RetentionChange }) change: RetentionChange) {
    return this.commands.execute(new SetRetention(who, change));
  }

  @Get('decisions/:id/erasure')
  @Route({ allow: 'admin', summary: 'Read what erasing a decision would take and withdraw', returns: ErasurePreview })
  previewErasure(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new PreviewErasure(who, id));
  }

  @Post('erasures')
  @Route({
    allow: 'admin',
    summary: 'Erase a decision for good; 409 while its approval is pending',
    returns: ErasedDecision,
  })
  erase(@Who() who: Principal, @Body({ schema: NewErasure }) erasure: NewErasure) {
    return this.commands.execute(new EraseDecision(who, erasure));
  }
}

export const complianceControllers = [LogController, ExportsController, ChainController, RetentionController];
