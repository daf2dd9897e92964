/** Puts a policy's files into the log in parts, and reads them back. No event is large, and none is repeated. */
import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { normaliseText, type PolicyDocument } from '#policy';
import { Database, eventAsJson, EventLog } from '#platform';
import type { Caller } from '#tenancy';
import { changedFiles, isSameText } from './differences.js';
import { filePartStored, type StoredDocument } from './events.js';

const partLength = 256 * 1024;

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const digestOf = ({ source, files }: StoredDocument): string =>
  sha256(JSON.stringify([source, files.map(({ name, parts }) => [name, parts])]));

const comparable = ({ source, files }: StoredDocument): StoredDocument => ({
  source: normaliseText(source),
  files: files.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
});

export const isSameDocument = (one: StoredDocument, other: StoredDocument): boolean =>
  digestOf(comparable(one)) === digestOf(comparable(other));

function* partsOf(content: string): Generator<string> {
  for (let start = 0, end = 0; start < content.length; start = end) {
    end = start + partLength;
    // The log cannot hold half of a surrogate pair.
    if (!content.slice(start, end).isWellFormed()) end++;
    yield content.slice(start, end);
  }
}

@Injectable()
export class Documents {
  constructor(
    private readonly log: EventLog,
    private readonly database: Database,
  ) {}

  /** Each part has a transaction of its own, so decisions go on in between. A part changes no policy. */
  async store(
    { tenantId, actor }: Caller,
    fleet: string | null,
    { source, files = {} }: PolicyDocument,
  ): Promise<StoredDocument> {
    const stored: StoredDocument = { source, files: [] };
    for (const [name, content] of Object.entries(files)) {
      const parts: string[] = [];
      for (const text of partsOf(content)) {
        const digest = sha256(text);
        parts.push(digest);
        await this.log.transact(tenantId, async (tx) => {
          const known = await tx.db
            .selectFrom('policy_file_parts')
            .select('seq')
            .where('digest', '=', digest)
            .executeTakeFirst();
          if (!known) await tx.append(actor, filePartStored({ fleet, digest, text }));
        });
      }
      stored.files.push({ name, parts });
    }
    return stored;
  }

  /** Whether `document` is the stored one again, perhaps with other line endings. */
  async isCopyOf(tenantId: string, stored: StoredDocument, document: PolicyDocument): Promise<boolean> {
    if (!isSameText(stored.source, document.source)) return false;
    return changedFiles(await this.read(tenantId, stored), document).length === 0;
  }

  async read(tenantId: string, { source, files }: StoredDocument): Promise<Required<PolicyDocument>> {
    const contents = new Map<string, string>();
    for (const { name, parts } of files) {
      let content = '';
      for (const digest of parts) content += await this.part(tenantId, digest);
      contents.set(name, content);
    }
    return { source, files: Object.fromEntries(contents) };
  }

  private async part(tenantId: string, digest: string): Promise<string> {
    const { event } = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('policy_file_parts as parts')
        .select(eventAsJson({ seq: sql.ref('parts.seq') }).as('event'))
        .where('parts.digest', '=', digest)
        .executeTakeFirstOrThrow(),
    );
    return filePartStored.parse(event).data.text;
  }
}
