/** Lists, applies or dismisses suggestions. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { hermesHome } from '#hosts';
import { present } from '../../../output.js';
import { locate } from '../../../policy-file.js';
import { configuredServer } from '../../../profile.js';
import { fromHermes } from './from-hermes.js';
import { fromServer } from './from-server.js';
import { recall, remember } from './last-shown.js';
import { listingJson, listingText } from './listing.js';
import type { Source, SuggestOptions } from './source.js';

function sourceOf(options: SuggestOptions): Source {
  if (typeof options.db === 'string') return fromHermes(locate(options.db, process.cwd()), options);
  const server = options.db ? undefined : configuredServer();
  if (server) return fromServer(server, options);
  const db = join(hermesHome(), 'state.db');
  if (options.db || existsSync(db)) return fromHermes(db, options);
  throw new Error(
    `No server is configured, and ${db} does not exist. Run "gatehouse login", or name a Hermes database with --db.`,
  );
}

export async function suggest(command: Command, options: SuggestOptions): Promise<void> {
  const source = sourceOf(options);
  if (options.apply !== undefined) {
    const { patterns, allowlistSize, revision } = await source.apply(recall(source, '--apply', options.apply));
    const result = { applied: patterns.map(({ pattern }) => pattern), allowlist_size: allowlistSize, revision };
    present(command, result, () => patterns.map(({ pattern, place }) => `Added to ${place}: ${pattern}`).join('\n'));
  } else if (options.dismiss !== undefined) {
    const chosen = recall(source, '--dismiss', options.dismiss);
    await source.dismiss(chosen);
    const dismissed = chosen.map(({ pattern }) => pattern);
    present(command, { dismissed }, () => dismissed.map((pattern) => `Dismissed for good: ${pattern}`).join('\n'));
  } else {
    const listing = await source.list();
    remember(source, listing.items);
    present(command, listingJson(source, options, listing), () => listingText(source, options, listing));
  }
}
