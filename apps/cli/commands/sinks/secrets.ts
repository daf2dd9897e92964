/** Reads secrets from where an option points, so that they stay out of the shell's history and the list of processes. */
import { readFileSync } from 'node:fs';
import { expandHome, reasonOf } from '#files';
import { decodeText } from '#files/text';

export const secretsHelp = `
Give a secret, or the address, as env:NAME, as file:PATH, or as - for standard input.`;

function fromFile(option: string, path: string | 0): string {
  try {
    return decodeText(readFileSync(path === 0 ? path : expandHome(path)));
  } catch (error) {
    throw new Error(`${option}: cannot read ${path || 'standard input'}: ${reasonOf(error)}.`);
  }
}

/**
 * No variable is read unless it is named, or whichever AWS keys were in the shell would be sent to the server. This is no
 * parser of Commander's, whose errors repeat the value.
 */
export function secretOf(option: string, given: string): string {
  const [, source, name = ''] = /^(env|file):(.*)$/s.exec(given) ?? [];
  if (!source && given !== '-') return given;
  const value = (source === 'env' ? process.env[name] : fromFile(option, source ? name : 0))?.trim();
  if (value) return value;
  throw new Error(
    `${option}: ${source === 'env' ? `the variable ${name} is not set` : `${name || 'standard input'} is empty`}.`,
  );
}

export const headersOf = (lines: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([^=:]+)[=:]\s*(.+)$/s.exec(line) ?? [];
      if (!name || !value) throw new Error('--header: expected NAME=VALUE, such as X-Api-Key=env:API_KEY.');
      return [name.trim(), secretOf('--header', value)];
    }),
  );
