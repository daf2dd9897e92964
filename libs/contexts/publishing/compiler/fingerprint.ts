/** Names the code that compiles policies. Versions share Redis during an upgrade, and each must read only its own entries. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const libs = fileURLToPath(new URL('../../..', import.meta.url));
const compilerFolders = ['engine', 'policy', 'contexts/publishing/compiler'];

/** A digest of the code rather than a version number, which somebody would have to remember to raise. */
export function compilerFingerprint(root = libs): string {
  const digest = createHash('sha256');
  for (const folder of compilerFolders) {
    const files = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
    for (const file of files.filter((name) => name.endsWith('.js')).sort())
      digest.update(readFileSync(join(root, folder, file)));
  }
  return digest.digest('hex').slice(0, 16);
}
