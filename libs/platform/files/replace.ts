/** Replaces a file in one step, so that a reader never sees half of it. */
import { chmodSync, chownSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** The new file gets this mode, and when root writes it, this owner. A file's `Stats` keep both as they were. */
export function replaceFile(
  path: string,
  content: string | Buffer,
  { mode, uid, gid }: { mode?: number; uid?: number; gid?: number } = {},
): void {
  const draft = `${path}.${process.pid}.new`;
  try {
    writeFileSync(draft, content, { mode, flag: 'wx' });
    // The umask may have taken bits away.
    if (mode !== undefined) chmodSync(draft, mode);
    if (uid !== undefined && gid !== undefined && process.getuid?.() === 0) chownSync(draft, uid, gid);
    renameSync(draft, path);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}
