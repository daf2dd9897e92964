/** The parts of policies' files. A later revision can name any of them, so past a limit they are kept on disk. */
import { hash, randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reasonOf } from '#files';

/** It has no name once it is open, so nothing is left behind however the process ends. */
function openScratchFile(): number {
  const path = join(tmpdir(), `gatehouse-replay-${randomUUID()}`);
  const file = openSync(path, 'ax+', 0o600);
  unlinkSync(path);
  return file;
}

export class FileParts {
  private readonly parts = new Map<string, string | { position: number; length: number }>();
  private file: number | undefined;
  private written = 0;

  /** `room` is how many characters are held in memory. */
  constructor(private room = 16_000_000) {}

  /** It goes by the digest that its text really has, whichever its event claims. */
  add(text: string): void {
    const digest = hash('sha256', text);
    if (this.parts.has(digest)) return;
    this.room -= text.length;
    this.parts.set(digest, this.room >= 0 ? text : this.write(Buffer.from(text)));
  }

  get(digest: string): string | undefined {
    const part = this.parts.get(digest);
    if (typeof part !== 'object') return part;
    const bytes = Buffer.alloc(part.length);
    if (this.file !== undefined) readSync(this.file, bytes, part);
    return bytes.toString();
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private write(bytes: Buffer) {
    try {
      writeFileSync((this.file ??= openScratchFile()), bytes);
    } catch (cause) {
      const message = `Cannot keep the policies' files in ${tmpdir()}: ${reasonOf(cause)}. Set TMPDIR to another folder.`;
      throw new Error(message, { cause });
    }
    this.written += bytes.length;
    return { position: this.written - bytes.length, length: bytes.length };
  }
}
