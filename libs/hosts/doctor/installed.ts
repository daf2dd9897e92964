/** Reads the settings files that a host reads, and finds Gatehouse's hook in them. */
import { resolve } from 'node:path';
import { shellJoin } from '#engine/shell-quote';
import type { Fields } from '../calls/payload.js';
import { orNothing } from '../gather/disk.js';
import type { Host } from '../host.js';
import { managedPaths, namesScript } from '../managed/installation.js';
import { scriptName, type Machine } from '../managed/places.js';
import { hooksIn, type InstalledHook } from '../settings/handlers.js';
import { readSettings, SettingsFile } from '../settings/settings-file.js';

interface Source {
  readonly path: string;
  /** The command that writes the hook into it. */
  readonly install: string;
  readonly keptBy: 'administrator' | 'user' | 'project';
}

export interface FoundFile extends Source {
  readonly file: SettingsFile;
  readonly settings: Fields;
}

export interface FoundHook extends FoundFile {
  readonly hook: InstalledHook;
  readonly isPinned: boolean;
}

/** All that was found for one host. */
export interface Installed {
  readonly host: Host;
  readonly machine: Machine;
  readonly files: readonly FoundFile[];
  readonly hooks: readonly FoundHook[];
  /** Of the files that could not be read, or that lack a hook which they should have. */
  readonly errors: readonly string[];
}

function sourcesOf(host: Host, machine: Machine, named: string | undefined): Source[] {
  const { user, project, local } = host.settings.files;
  const source = (keptBy: Source['keptBy'], path: string | undefined, ...options: string[]): Source[] =>
    path
      ? [{ keptBy, path: resolve(path), install: `gatehouse hook install ${shellJoin([host.name, ...options])}` }]
      : [];
  // A broken file that the administrator keeps for other ends is not the doctor's to fail.
  const managed = managedPaths(machine, host).filter((path) =>
    orNothing(() => namesScript(path) || readSettings(path)),
  );
  const sources = [
    ...managed.flatMap((path) => source('administrator', path, '--managed')),
    ...source('user', user()),
    ...source('user', named, '--file', named ?? ''),
    ...source('project', project, '--project'),
    ...source('project', local, '--file', local ?? ''),
  ];
  return sources.filter(({ path }, at) => sources.findIndex((first) => first.path === path) === at);
}

/** `named` is a further file, which must hold the hook. */
export function findInstalled(host: Host, machine: Machine, named?: string): Installed {
  const [files, hooks, errors]: [FoundFile[], FoundHook[], string[]] = [[], [], []];
  for (const source of sourcesOf(host, machine, named)) {
    const { path, install, keptBy } = source;
    try {
      const file = new SettingsFile(path);
      const found = { ...source, file, settings: file.settings() };
      files.push(found);
      const hook = hooksIn(found.settings, host.name).find(({ event }) => event === host.settings.events.beforeCall);
      if (hook) hooks.push({ ...found, hook, isPinned: keptBy !== 'project' && hook.command.includes(scriptName) });
      else if (named && path === resolve(named)) errors.push(`${path} has no hook. Run "${install}".`);
    } catch (error) {
      errors.push((error as Error).message);
    }
  }
  return { host, machine, files, hooks, errors };
}

/** Whether this file keeps the host from running the hooks of users and projects. */
export const admitsOnlyManaged = ({ managed: { onlyManagedHooks } }: Host, { keptBy, settings }: FoundFile): boolean =>
  keptBy === 'administrator' && onlyManagedHooks !== undefined && settings[onlyManagedHooks] === true;
