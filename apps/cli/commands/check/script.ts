/** Loads a script, works out its language, and cuts it into the texts that the engine is asked about. */
import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CommandAction } from '#contract';
import { reasonOf } from '#files';
import { decodeText } from '#files/text';
import { normaliseText } from '#policy';
import { looksLikeCrontab, namesUsers, readCrontab } from './crontab.js';

export const scriptKinds = ['bash', 'powershell', 'cmd', 'crontab', 'system-crontab'] as const;
export type ScriptKind = (typeof scriptKinds)[number];

export interface ScriptPart {
  readonly action: CommandAction;
  /** For a cron job, its line. A whole script has none: its findings bring their own. */
  readonly line?: number;
}

export interface Script {
  readonly kind: ScriptKind;
  readonly parts: readonly ScriptPart[];
  /** Lines that could not be checked, each with the reason. */
  readonly faults: readonly string[];
}

/** The fault is in one file, so the others can still be checked. */
export class UnreadableScript extends Error {}

/** Room for the longest text that the engine reads, even as UTF-16. */
const maxBytes = 1024 * 1024;

export async function loadScript(
  file: string,
  given: ScriptKind | undefined,
  cwd: string | undefined,
): Promise<Script> {
  const text = normaliseText(decodeText(await bytesOf(file)));
  if (text.includes('\0')) throw new UnreadableScript(`${file}: is not a text file`);
  const kind = given ?? kindOf(file, text);
  if (kind !== 'crontab' && kind !== 'system-crontab') {
    const readings = [...new Set([text, tidied(text)])];
    return {
      kind,
      parts: readings.map((command) => ({ action: { kind: 'command', command, shell: kind, cwd } })),
      faults: [],
    };
  }
  const { jobs, faults } = readCrontab(text, kind === 'system-crontab' ? 'system' : given && 'user');
  return {
    kind,
    parts: jobs.map(({ line, command, cwd: home }) => ({
      line,
      action: { kind: 'command', command, cwd: cwd ?? home },
    })),
    faults: faults.map(
      (line) => `${file}:${line}: not a cron job; expected five time fields or an @word, then a command`,
    ),
  };
}

/**
 * The script as it looks on a screen. A blank after a `\\` or a heredoc's end changes what runs, so both readings are
 * checked: the one that the shell makes today, and the one that it will make once somebody has tidied the file.
 */
const tidied = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');

async function bytesOf(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) break;
    }
  } catch (error) {
    throw new UnreadableScript(`${file}: ${reasonOf(error)}`);
  }
  if (size > maxBytes) throw new UnreadableScript(`${file}: is larger than 1 MiB; split it into smaller scripts`);
  return Buffer.concat(chunks);
}

function kindOf(file: string, text: string): ScriptKind {
  const name = basename(file).toLowerCase();
  const path = resolve(file).replaceAll('\\', '/');
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-\S+\s+)*)?(?:\S*\/)?([\w-]+)/.exec(text)?.[1];

  if (/^(?:ba|da|z|k)?sh$/.test(interpreter ?? '')) return 'bash';
  if (/\.ps[dm]?1$/.test(name) || /^(?:pwsh|powershell)/.test(interpreter ?? '')) return 'powershell';
  if (/\.(?:bat|cmd)$/.test(name) || /^\s*@echo\s+off\b/i.test(text)) return 'cmd';
  if (
    /^(?:python|node|ruby|perl|php|deno|bun)/.test(interpreter ?? '') ||
    (!interpreter && /\.(?:py|[cm]?[jt]s|rb|pl|php|ya?ml|json|md)$/.test(name))
  ) {
    throw new UnreadableScript(
      `${file}: is not a shell, PowerShell or batch script, or a crontab; if it is one, say which with --shell`,
    );
  }
  if (interpreter) return 'bash';
  if (/\/etc\/crontab$|\/cron\.d\/[^/]+$/.test(path)) return 'system-crontab';
  if (looksLikeCrontab(text) || /(?:^|\.)crontab(?:\.txt)?$|\.cron$/.test(name))
    return namesUsers(text) ? 'system-crontab' : 'crontab';
  return 'bash';
}
