/** Looks for what, in a host's settings, would let a call slip past the hook. */
import { resolve } from 'node:path';
import { shellJoin, shellQuote } from '#engine/shell-quote';
import type { Fields } from '../calls/payload.js';
import { orNothing } from '../gather/disk.js';
import type { Host, KeyFile } from '../host.js';
import { managedPaths, namesScript } from '../managed/installation.js';
import { locate, pinFiles, scriptName, type Machine } from '../managed/places.js';
import { hooksIn, type InstalledHook } from '../settings/handlers.js';
import { overallTimeoutOf } from '../settings/installation.js';
import { readSettings, SettingsFile } from '../settings/settings-file.js';
import { checked, fail, ok, warn, type Check } from './check.js';
import { inspectEnvironment } from './environment.js';
import { exposureOfHook, gapsOf, type HookExposure, type Keeper } from './exposure.js';
import type { Candidate } from './probe.js';

/** A project's settings may be a stranger's, so nothing else in them is run. */
const plainCommand = /^gatehouse hook \w+(?: [\w@+=:,./-]+| '[\p{L}\w @+=:,./-]+')*(?: \|\| exit 2)?$/u;

function faultsOf(host: Host, settings: Fields, { command, handler, matcher }: InstalledHook): string[] {
  const { timeout, overallTimeout, failClosed = {} } = host.settings;
  const { defaultTimeout } = host.beforeCall;
  const hostWaits = Math.min(
    Number(handler[timeout.key]) / (timeout.perSecond ?? 1) || defaultTimeout,
    timeout.max ?? Infinity,
  );
  const hookWaits = Number(/--timeout[ =]([\d.]+)/.exec(command)?.[1] ?? defaultTimeout);
  const cutOff = overallTimeoutOf(host, settings);
  return [
    hookWaits > cutOff &&
      `"${overallTimeout?.place.join('.')}" cuts the hook off after ${cutOff} s, but it counts on ${hookWaits} s`,
    hookWaits > hostWaits && `the host gives up after ${hostWaits} s, but the hook counts on ${hookWaits} s`,
    typeof matcher === 'string' &&
      !['', '*', '.*'].includes(matcher) &&
      `only tools that match "${matcher}" are checked`,
    handler.async === true && 'the host does not wait for an "async" hook',
    ...Object.entries(failClosed).map(
      ([key, value]) => handler[key] !== value && `"${key}" is not ${JSON.stringify(value)}`,
    ),
  ].filter((fault) => typeof fault === 'string');
}

/** `install` is the command that writes the file. The hook's options are added, so that running it loses none. */
function checkReports(
  host: Host,
  path: string,
  settings: Fields,
  { command }: InstalledHook,
  install: string,
): Check[] {
  const reporting = hooksIn(settings, host.name).filter((hook) => hook.command.includes(` end-call ${host.name}`));
  if (host.settings.events.afterCall.every((name) => reporting.some(({ event }) => event === name))) return [];
  const options = new RegExp(` hook ${host.name}( .*?)?(?: \\|\\| exit 2)?$`).exec(command)?.[1] ?? '';
  const detail = `${path}: the hook does not report what ran, so a call that slips past it goes unnoticed.`;
  return [warn(`${host.name} outcomes`, `${detail} Run "${install}${options}".`)];
}

/** A file that the host reads, with the options of `hook install` that write it. */
interface Source {
  readonly path: string;
  readonly options: readonly string[];
  readonly keptBy: Keeper;
}

function sourcesOf(host: Host, { machine, named }: Inspection): Source[] {
  const { user, project, local } = host.settings.files;
  // What the administrator keeps there for other ends is not the doctor's to fail.
  const managed = managedPaths(machine, host).filter((path) =>
    orNothing(() => namesScript(path) || readSettings(path)),
  );
  const sources: (Source | '' | undefined)[] = [
    ...managed.map((path): Source => ({ path, options: ['--managed'], keptBy: 'administrator' })),
    { path: user(), options: [], keptBy: 'user' },
    named && { path: named, options: ['--file', named], keptBy: 'user' },
    project && { path: project, options: ['--project'], keptBy: 'project' },
    local && { path: local, options: ['--file', local], keptBy: 'project' },
  ];
  return sources
    .flatMap((source) => (source ? { ...source, path: resolve(source.path) } : []))
    .filter(({ path }, at, all) => all.findIndex((first) => first.path === path) === at);
}

interface Inspection {
  readonly keyFile: KeyFile;
  readonly machine: Machine;
  /** A file that must hold the hook. */
  readonly named?: string;
}

interface ReadSource extends Source {
  readonly file: SettingsFile;
  readonly settings: Fields;
}

interface FoundHook extends ReadSource {
  readonly hook: InstalledHook;
  readonly isPinned: boolean;
}

const installCommand = (host: Host, { options }: Source): string =>
  `gatehouse hook install ${shellJoin([host.name, ...options])}`;

/** One file's switch also turns off the hooks of the others, but an administrator's hook only in some hosts. */
function switchIn({ settings, keptBy }: ReadSource, { settings: layout, managed }: Host, found: FoundHook) {
  if (keptBy !== 'administrator') return (found.keptBy === 'administrator' ? managed : layout).offSwitch?.(settings);
  const { onlyManagedHooks } = managed;
  const shutsOut = found.keptBy !== 'administrator' && onlyManagedHooks && settings[onlyManagedHooks] === true;
  return shutsOut ? onlyManagedHooks : layout.offSwitch?.(settings);
}

function checksOf(host: Host, found: FoundHook, keyFile: KeyFile): Check[] {
  const { path, file, settings, hook, keptBy, isPinned } = found;
  const name = `${host.name} settings`;
  const install = installCommand(host, found);
  const faults = faultsOf(host, settings, hook);
  const warning = file.warning(host.settings.readsComments);
  const isManaged = keptBy === 'administrator';
  return [
    faults.length > 0
      ? fail(name, `${path}: ${faults.join('; ')}. Correct that, or run "${install}" again.`)
      : (warning ? warn : ok)(name, warning ?? path),
    ...checkReports(host, path, settings, hook, install),
    ...checked(
      `${host.name} consent`,
      () => host.doctor.checks?.({ path, settings, hook, isManaged, isPinned, keyFile, readSettings }) ?? [],
    ),
  ];
}

/** An image's script is tried where it lies. */
function candidateOf(host: Host, { hook: { command }, isPinned }: FoundHook, machine: Machine): Candidate {
  if (!isPinned) return { host, command };
  const script = locate(machine, pinFiles(machine.platform).script);
  const quoted = shellQuote(script, machine.platform === 'windows' ? 'windows' : 'argument');
  return {
    host,
    isPinned,
    command:
      machine.root || machine.platform === 'windows' ? quoted + command.slice(command.indexOf(' hook ')) : command,
  };
}

/** No checks means that the host has no hook. */
export function inspectSettings(
  host: Host,
  inspection: Inspection,
): { checks: Check[]; candidates: Candidate[]; exposures: HookExposure[] } {
  const { keyFile, machine, named } = inspection;
  const name = `${host.name} settings`;
  const checks: Check[] = [];
  const files: ReadSource[] = [];
  const hooks: FoundHook[] = [];
  for (const source of sourcesOf(host, inspection)) {
    try {
      const file = new SettingsFile(source.path);
      const read = { ...source, file, settings: file.settings() };
      files.push(read);
      const hook = hooksIn(read.settings, host.name).find(({ event }) => event === host.settings.events.beforeCall);
      if (hook)
        hooks.push({ ...read, hook, isPinned: source.keptBy !== 'project' && hook.command.includes(scriptName) });
      else if (named && source.path === resolve(named))
        throw new Error(`${source.path} has no hook. Run "${installCommand(host, source)}".`);
    } catch (error) {
      checks.push(fail(name, (error as Error).message));
    }
  }
  if (checks.length + hooks.length === 0) return { checks, candidates: [], exposures: [] };

  const isTried = ({ keptBy, hook }: FoundHook) => keptBy !== 'project' || plainCommand.test(hook.command);
  const pinned = hooks.find(({ isPinned }) => isPinned);
  for (const found of hooks) {
    const { path } = found;
    checks.push(...checksOf(host, found, keyFile));
    if (!isTried(found))
      checks.push(
        warn(
          `${host.name} hook`,
          `The command in ${path} is not one that "hook install --project" writes, so it was not tried.`,
        ),
      );
    const isSpare = pinned !== undefined && found !== pinned;
    if (isSpare)
      checks.push(
        warn(name, `${path} has a hook beside the pinned one, so each call may be decided twice. Take it out.`),
      );
    for (const file of isSpare ? [] : files) {
      const off = switchIn(file, host, found);
      if (off) checks.push(fail(name, `${file.path}: "${off}" keeps the hook from running.`));
    }
  }
  const { onlyManagedHooks = '' } = host.managed;
  const runsOtherHooks = !files.some(
    ({ keptBy, settings }) => keptBy === 'administrator' && settings[onlyManagedHooks] === true,
  );
  const placements = hooks.map((found) => ({ ...found, host, machine, runsOtherHooks, profile: keyFile.path }));
  const stillRead =
    pinned &&
    placements
      .filter(({ isPinned }) => isPinned)
      .flatMap(gapsOf)
      .flatMap(({ variables }) => variables ?? []);
  checks.push(
    ...checked(`${host.name} environment`, () => inspectEnvironment(host, hooks.length === 1 ? stillRead : undefined)),
  );
  return {
    // A hook in two files meets the same conditions twice.
    checks: [...new Map(checks.map((check) => [check.detail, check])).values()],
    candidates: hooks.filter(isTried).map((found) => candidateOf(host, found, machine)),
    exposures: placements.map(exposureOfHook),
  };
}
