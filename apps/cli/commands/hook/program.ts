/** How a host's settings name this program. */
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellJoin } from '#engine/shell-quote';
import type { Programs } from '#hosts';

const launcher = fileURLToPath(new URL('../../../../gatehouse.cjs', import.meta.url));

/** A link on the PATH outlives an upgrade, unlike the versioned folder that it leads to. */
function stableNameOf(file: string, name: string): string {
  const links = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  // Version managers make a folder of links for each terminal, and drop it afterwards.
  const lasting = links.filter((link) => /^(?:\/|[a-z]:)/i.test(link) && !/multishell/.test(link));
  return lasting.find((link) => existsSync(link) && realpathSync(link) === file) ?? file;
}

export const ownPrograms = (): Programs => ({
  node: stableNameOf(process.execPath, 'node'),
  gatehouse: stableNameOf(launcher, 'gatehouse'),
});

/** In full, since an editor or a cron job seldom has a terminal's PATH, and most hosts let a call through if its hook is not found. */
export function programCommand(): string {
  // Windows hosts use three shells that quote differently, and all of them find npm's shim.
  if (process.platform === 'win32') return 'gatehouse';
  const { node, gatehouse } = ownPrograms();
  return shellJoin([node, gatehouse]);
}
