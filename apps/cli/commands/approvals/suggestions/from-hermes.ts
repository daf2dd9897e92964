/** Suggestions from a Hermes database, judged by a policy file and applied to it. */
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { preparePolicy } from '#engine';
import { replaceFile } from '#files';
import { effectivePolicy, withAllowlistEntries } from '#policy';
import { compileDocument, localPolicy, readPolicyFile } from '../../../policy-file.js';
import type { Applied, Source, SuggestOptions } from './source.js';

/** The file is replaced in one step, and only by a policy that compiles. */
function addTo(path: string, patterns: readonly string[]): Applied {
  const document = readPolicyFile(path);
  compileDocument(document, path);
  const source = withAllowlistEntries(document.source, patterns);
  if (source === undefined) {
    throw new Error(`command_allowlist in ${path} cannot be changed alone, as it is shared. Add the entries by hand.`);
  }
  const layer = compileDocument({ ...document, source }, path);
  replaceFile(realpathSync(path), source, { mode: statSync(path).mode });
  return {
    patterns: patterns.map((pattern) => ({ pattern, place: path })),
    allowlistSize: effectivePolicy(layer).spec.approvals.allowlist.length,
  };
}

export function fromHermes(db: string, { days, minCount, limit, fleet, policy: file }: SuggestOptions): Source {
  if (fleet !== undefined) throw new Error('--fleet needs a server: a Hermes database has no fleets.');
  return {
    identity: resolve(db),
    db,
    policy: file ?? 'the built-in default policy',
    flags: ['--db', db, '--policy', file ?? 'FILE'],

    async list() {
      const spec = localPolicy(file);
      const { mineHermes } = await import('#suggestions');
      const proposals = await mineHermes(db, { policy: preparePolicy(spec), now: Date.now(), days, minCount });
      return { items: proposals.slice(0, limit), total: proposals.length };
    },

    async apply(chosen) {
      if (file === undefined || file === '-') {
        throw new Error(
          "With --db, --apply needs --policy FILE to add the entries to. Hermes' own files are never changed.",
        );
      }
      // The list that was last shown may be an older version's.
      const { isSafe, whyUnsafe } = await import('#suggestions');
      const unsafe = chosen.find(({ pattern }) => !isSafe(pattern));
      if (unsafe) throw new Error(whyUnsafe(unsafe.pattern));
      return addTo(
        file,
        chosen.map(({ pattern }) => pattern),
      );
    },

    dismiss: () => Promise.reject(new Error('--dismiss needs a server: a Hermes database is only read.')),
  };
}
