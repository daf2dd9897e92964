/** Guesses the language of a text that does not say which it is in. */
import type { Language } from './program.js';

const INTERPRETERS: readonly (readonly [RegExp, Language])[] = [
  [/python|\buv\b/, 'python'],
  [/node|deno|bun|tsx/, 'javascript'],
  [/ruby/, 'ruby'],
  [/perl/, 'perl'],
  [/pwsh/, 'powershell'],
  [/sh\b/, 'bash'],
];

/** The language of a file that is run by its path. Without a `#!` line the shell reads it. */
export function languageOfScript(path: string, text: string): Language | undefined {
  if (/\.ps1$/i.test(path)) return 'powershell';
  if (/\.(?:bat|cmd)$/i.test(path)) return 'cmd';
  if (!text.startsWith('#!')) return 'bash';
  const [line = ''] = text.slice(0, 256).split('\n');
  return INTERPRETERS.find(([pattern]) => pattern.test(line))?.[1];
}

/** Text that is typed into a running program may be meant for a shell, for Python or for anything else. */
export const resemblesPython = (text: string): boolean =>
  /^[ \t]*(?:(?:\w+ ?= ?)?[\w.]+\(|import \w|from [\w.]+ import )/m.test(text);
