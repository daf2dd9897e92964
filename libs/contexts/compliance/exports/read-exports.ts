/** The list of exports, the progress of one, and its download. */
import { CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, toPage, type Export, type Page, type PageQuery } from '#contract';
import { Database, EventLog } from '#platform';
import { CommandById, FilteredQuery, QueryById } from '#tenancy';
import { RetentionForecast } from '../retention/forecast.js';
import { exportDownloaded } from './events.js';
import { readFile } from './files.js';
import { findExport, selectExports, toExport, type ExportRow } from './repository.js';

export class ListExports extends FilteredQuery<PageQuery, Page<Export>> {}

@QueryHandler(ListExports)
export class ListExportsHandler implements IQueryHandler<ListExports> {
  constructor(
    private readonly database: Database,
    private readonly forecast: RetentionForecast,
  ) {}

  execute({ caller, query: { after = Number.MAX_SAFE_INTEGER, limit } }: ListExports): Promise<Page<Export>> {
    return this.database.tenant(
      caller.tenantId,
      async (db) => {
        const rows = await selectExports(db, caller.fleet)
          .where('seq', '<', after)
          .orderBy('seq', 'desc')
          .limit(limit + 1)
          .execute();
        const withdrawals = await this.forecast.withdrawals(db, rows);
        return toPage(rows, limit, (row) => toExport(row, withdrawals.get(row.id)));
      },
      'long',
    );
  }
}

export class GetExport extends QueryById<Export> {}

@QueryHandler(GetExport)
export class GetExportHandler implements IQueryHandler<GetExport> {
  constructor(
    private readonly database: Database,
    private readonly forecast: RetentionForecast,
  ) {}

  execute({ caller, id }: GetExport): Promise<Export> {
    return this.database.tenant(
      caller.tenantId,
      async (db) => {
        const row = await findExport(db, id, caller.fleet);
        return toExport(row, (await this.forecast.withdrawals(db, [row])).get(row.id));
      },
      'long',
    );
  }
}

interface Download extends Pick<Export, 'format' | 'filename'> {
  readonly bytes: number;
  readonly content: AsyncIterable<Buffer>;
}

export class DownloadExport extends CommandById<Download> {}

function notOnOffer({ status, detail }: ExportRow): Refusal {
  if (status === 'pending')
    return new Refusal('conflict', 'This export is still being written. Download it once its status is done.', {
      retry_after: 1,
    });
  return new Refusal(
    status === 'failed' ? 'conflict' : 'gone',
    `This export has no file. ${detail} Ask for a new one.`,
  );
}

@CommandHandler(DownloadExport)
export class DownloadExportHandler implements ICommandHandler<DownloadExport> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
  ) {}

  /** The event is committed before the first byte leaves. */
  execute({ caller: { tenantId, actor, fleet }, id }: DownloadExport): Promise<Download> {
    return this.log.transact(tenantId, async (tx) => {
      const row = await findExport(tx.db, id, fleet);
      if (row.file_id === null || row.bytes === null) throw notOnOffer(row);
      await tx.append(actor, exportDownloaded({ export_id: id, fleet: row.fleet }));
      const { format, filename } = toExport(row);
      return { format, filename, bytes: row.bytes, content: readFile(this.database, tenantId, row.file_id, row.bytes) };
    });
  }
}
