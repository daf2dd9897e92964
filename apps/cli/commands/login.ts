/** `gatehouse login`: checks a key against its server and saves both. */
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { createClient } from '#client';
import { present } from '../output.js';
import { defaultUrl, profilePath, readProfile, saveProfile } from '../profile.js';

/** From a pipe, or typed without being shown. */
async function readKey(): Promise<string> {
  const { isTTY } = process.stdin;
  if (isTTY) process.stderr.write('Key: ');
  const lines = createInterface({
    input: process.stdin,
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    terminal: isTTY,
  });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (isTTY) process.stderr.write('\n');
  if (!value?.trim()) throw new Error('No key was given. Type it at the prompt, pipe it in, or pass --key.');
  return value;
}

export function register(command: Command): void {
  command
    .argument('[url]', `the server (default: GATEHOUSE_URL, the saved one, or ${defaultUrl})`)
    .option('--url <url>', 'the same as the argument')
    .option('--key <key>', 'the key (default: GATEHOUSE_KEY, or asked for)')
    .action(async (given: string | undefined, options: { url?: string; key?: string }) => {
      const saved = readProfile();
      const url = (given || options.url || process.env.GATEHOUSE_URL || saved?.url || defaultUrl)
        .trim()
        .replace(/\/+$/, '');
      const key = (options.key || process.env.GATEHOUSE_KEY || (await readKey())).trim();
      const identity = await createClient({ url, key }).me();
      saveProfile({
        ...(saved?.url === url && saved),
        url,
        ...(identity.key.role === 'agent' ? { agent_key: key } : { key, person: identity.key.name }),
      });
      present(
        command,
        { url, ...identity },
        ({ tenant, key: { name, role } }) =>
          `Signed in to ${tenant.name} at ${url} as ${name} (${role}). Saved in ${profilePath()}.`,
      );
    });
}
