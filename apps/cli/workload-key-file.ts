/** Keeps a workload's key between runs, since a hook is a new process for each call. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HeldKey, WorkloadOptions } from '#client';
import { tokenSource } from '#client/workload-token';
import { replaceFile } from '#files';
import { configFolder } from './profile.js';

const path = () => join(configFolder(), 'workload-key.json');

/** Jobs can share a home folder, so a key counts only for the server and the token that it was got with. */
function ownerOf(url: string, tenant: string): string {
  // Loading it would slow the hooks that have a key of their own.
  const { hash } = process.getBuiltinModule('node:crypto');
  return hash('sha256', JSON.stringify([url, tenant, tokenSource()]));
}

/** Where the file cannot be read or written, each run exchanges the token anew. */
export const workloadKeyFile = (url: string, tenant: string): WorkloadOptions['store'] => ({
  read() {
    try {
      const saved: HeldKey & { owner: string } = JSON.parse(readFileSync(path(), 'utf8'));
      return saved.owner === ownerOf(url, tenant) ? saved : undefined;
    } catch {
      return undefined;
    }
  },
  write(held) {
    try {
      mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
      replaceFile(path(), JSON.stringify({ ...held, owner: ownerOf(url, tenant) }), { mode: 0o600 });
    } catch {
      return;
    }
  },
});
