/** An export's file, kept in Postgres as compressed chunks so that any replica can stream it. */
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRaw } from 'node:zlib';
import type { Database } from '#platform';
import type { Written } from './events.js';

const deflate = promisify(deflateRaw);
const inflate = promisify(inflateRaw);

export class FileWriter {
  private readonly hash = createHash('sha256');
  private position = 0;
  private bytes = 0;

  constructor(
    private readonly database: Database,
    private readonly tenantId: string,
    private readonly id: string,
  ) {}

  /** Fails once the file's row is gone: its foreign key keeps a run that was overtaken from leaving anything behind. */
  async write(text: string): Promise<void> {
    if (text === '') return;
    const plain = Buffer.from(text);
    this.hash.update(plain);
    this.bytes += plain.length;
    const chunk = {
      file_id: this.id,
      position: this.position++,
      deflated: await deflate(plain, { level: constants.Z_BEST_SPEED }),
    };
    await this.database.tenant(this.tenantId, (db) => db.insertInto('export_chunks').values(chunk).execute());
  }

  close(): Omit<Written, 'records'> {
    return { file_id: this.id, bytes: this.bytes, sha256: this.hash.digest('hex') };
  }
}

/** Holds no transaction between chunks, so a slow reader costs nothing. Throws if the file is withdrawn meanwhile. */
export async function* readFile(
  database: Database,
  tenantId: string,
  id: string,
  bytes: number,
): AsyncGenerator<Buffer> {
  for (let position = 0, sent = 0; sent < bytes; position++) {
    const { deflated } = await database.tenant(tenantId, (db) =>
      db
        .selectFrom('export_chunks')
        .select('deflated')
        .where('file_id', '=', id)
        .where('position', '=', position)
        .executeTakeFirstOrThrow(),
    );
    const plain = await inflate(deflated, { chunkSize: 256 * 1024 });
    sent += plain.length;
    yield plain;
  }
}
