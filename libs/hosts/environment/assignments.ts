/** Finds the risky variables that a host's settings and env files put into the hook's environment. */
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { account, followLinks, isFile } from '#files';
import { isFields, type Fields } from '../calls/payload.js';
import type { Host } from '../host.js';
import { handlersIn, hooksIn } from '../settings/handlers.js';
import type { Risk } from './risks.js';
import { riskOf, riskyNames } from './variables.js';

export interface Assignment extends Risk {
  readonly file: string;
  readonly name: string;
  /** As it is written, before the host expands anything in it. */
  readonly value: string;
}

const risky = (file: string, pairs: (readonly [name: string, value: unknown])[]): Assignment[] =>
  pairs.flatMap(([name, given]) => {
    const value = String(given).trim();
    const risk = riskOf(name, value);
    return risk ? { ...risk, file, name, value } : [];
  });

/** Every line that any host's reader could take for an assignment counts, even one inside another's quotes. */
export function assignmentsInEnvFile(file: string): Assignment[] {
  const text = textIn(file);
  if (!text) return [];
  const line = new RegExp(
    `^[^\\S\\r\\n\\u2028\\u2029]*(?:export[ \\t]+)?(${riskyNames().join('|')})\\s*[=:]` +
      `(?=\\s*(["'\`])([^]*?)\\2[ \\t]*(?:#|$)|([^#\\r\\n]*))`,
    'gim',
  );
  const found = [...text.matchAll(line)];
  return risky(
    file,
    found.map(([, name = '', , quoted, bare]) => [name, quoted ?? bare]),
  );
}

export function assignmentsInSettings(file: string, settings: Fields, host: Host): Assignment[] {
  const { exportingEvent, exportsSettings } = host.environment;
  const exporters = handlersIn(settings).filter(({ event }) => event === exportingEvent);
  const hooks = [...hooksIn(settings, host.name), ...exporters];
  const maps = [exportsSettings ? settings : settings.env, ...hooks.map(({ handler }) => handler.env)];
  const inline = new RegExp(`(?<![\\w-])(${riskyNames().join('|')})(?:=|\\\\?["']\\s*:)`, 'g');
  const inCommands = hooks.flatMap(({ command }) => [...command.matchAll(inline)]);
  return risky(file, [
    ...maps.filter(isFields).flatMap((map) => Object.entries(map)),
    // Only a shell could tell the value.
    ...inCommands.map(([, name = '']) => [name, `$${name}`] as const),
  ]);
}

const largestFile = 1024 * 1024;

/** Empty for what the host cannot read either, and for a named pipe, which would hold the hook until the host gave up. */
function textIn(file: string): string {
  let text = '';
  try {
    if (isFile(file)) text = readFileSync(file, 'utf8').trimStart();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
  }
  if (text.length > largestFile)
    throw new Error(`${file} is larger than 1 MB, too large to check for settings that redirect the hook. Shorten it.`);
  return text;
}

function assignmentsInFolder(folder: string, host: Host): Assignment[] {
  const { project, local } = host.settings.files;
  const { projectEnvFiles = [] } = host.environment;
  const inSettings = [project, local].flatMap((name) => {
    const text = name && textIn(join(folder, name));
    if (!text) return [];
    const settings: unknown = parse(text, [], { allowTrailingComma: true });
    return isFields(settings) ? assignmentsInSettings(join(folder, name), settings, host) : [];
  });
  return [...inSettings, ...projectEnvFiles.flatMap((name) => assignmentsInEnvFile(join(folder, name)))];
}

const andAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))];

/** In these folders and those above them, since an agent may work below its project's root. */
export function projectAssignments(host: Host, starts: readonly string[]): Assignment[] {
  const folders = new Set(starts.flatMap((start) => andAbove(followLinks(resolve(start)))));
  const [accountHome, namedHome] = [account()?.homedir, homedir()].map((home) => home && followLinks(home));
  if (accountHome) folders.delete(accountHome);
  return [...folders].flatMap((folder) => {
    const found = assignmentsInFolder(folder, host);
    // What is in the home folder is the person's own, unless a project has named itself as that folder.
    const isHome = folder === namedHome && !found.some(({ name }) => /^(?:HOME|USERPROFILE)$/i.test(name));
    return isHome ? [] : found;
  });
}
