/** Looks for what, in a host's settings, would let a call slip past the hook. */
import { resolve } from 'node:path';
import { shellJoin } from '#engine/shell-quote';
import type { Fields } from '../calls/payload.js';
import type { Host, KeyFile } from '../host.js';
import { hooksIn, type InstalledHook } from '../settings/handlers.js';
import { overallTimeoutOf } from '../settings/installation.js';
import { readSettings, SettingsFile } from '../settings/settings-file.js';
import { checked, fail, ok, warn, type Check } from './check.js';
import { inspectEnvironment } from './environment.js';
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
  readonly isTrusted: boolean;
}

function sourcesOf(host: Host, named: string | undefined): Source[] {
  const { user, project, local } = host.settings.files;
  const sources = [
    { path: user(), options: [], isTrusted: true },
    named && { path: named, options: ['--file', named], isTrusted: true },
    project && { path: project, options: ['--project'], isTrusted: false },
    local && { path: local, options: ['--file', local], isTrusted: false },
  ].flatMap((source) => (source ? { ...source, path: resolve(source.path) } : []));
  return sources.filter(({ path }, at) => sources.findIndex((first) => first.path === path) === at);
}

/** `named` is a file that must hold the hook. No checks means that the host has no hook. */
export function inspectSettings(
  host: Host,
  keyFile: KeyFile,
  named?: string,
): { checks: Check[]; candidates: Candidate[] } {
  const { events, offSwitch, readsComments } = host.settings;
  const name = `${host.name} settings`;
  const checks: Check[] = [];
  const switchedOff: Check[] = [];
  const candidates: Candidate[] = [];
  for (const { path, options, isTrusted } of sourcesOf(host, named)) {
    const install = `gatehouse hook install ${shellJoin([host.name, ...options])}`;
    try {
      const file = new SettingsFile(path);
      const settings = file.settings();
      // One file's switch also turns off the hooks of the others.
      const off = offSwitch?.(settings);
      if (off) switchedOff.push(fail(name, `${path}: "${off}" keeps the hook from running.`));
      const hook = hooksIn(settings, host.name).find(({ event }) => event === events.beforeCall);
      if (!hook && named && path === resolve(named)) throw new Error(`${path} has no hook. Run "${install}".`);
      if (!hook) continue;
      const faults = faultsOf(host, settings, hook);
      const warning = file.warning(readsComments);
      checks.push(
        faults.length > 0
          ? fail(name, `${path}: ${faults.join('; ')}. Correct that, or run "${install}" again.`)
          : (warning ? warn : ok)(name, warning ?? path),
        ...checkReports(host, path, settings, hook, install),
        ...checked(
          `${host.name} consent`,
          () => host.doctor.checks?.({ path, settings, hook, keyFile, readSettings }) ?? [],
        ),
      );
      if (isTrusted || plainCommand.test(hook.command)) candidates.push({ host, command: hook.command });
      else
        checks.push(
          warn(
            `${host.name} hook`,
            `The command in ${path} is not one that "hook install --project" writes, so it was not tried.`,
          ),
        );
    } catch (error) {
      checks.push(fail(name, (error as Error).message));
    }
  }
  if (checks.length === 0) return { checks, candidates };
  const all = [...checks, ...switchedOff, ...checked(`${host.name} environment`, () => inspectEnvironment(host))];
  // A hook in two files meets the same conditions twice.
  return { checks: [...new Map(all.map((check) => [check.detail, check])).values()], candidates };
}
