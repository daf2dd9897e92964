/** Looks for what, in a host's settings, would let a call slip past the hook. */
import type { Fields } from '../calls/payload.js';
import type { Host, KeyFile } from '../host.js';
import type { Machine } from '../managed/places.js';
import { hooksIn, type InstalledHook } from '../settings/handlers.js';
import { overallTimeoutOf } from '../settings/installation.js';
import { readSettings } from '../settings/settings-file.js';
import { checked, fail, ok, warn, type Check } from './check.js';
import { inspectEnvironment } from './environment.js';
import { exposureOfHook, gapsOfHost, type HookExposure } from './exposure.js';
import { admitsOnlyManaged, findInstalled, type FoundFile, type FoundHook, type Installed } from './installed.js';
import { scriptCommand } from './pin.js';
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

/** The hook's options are added to the remedy, so that running it loses none. */
function checkReports(host: Host, { path, settings, hook: { command }, install }: FoundHook): Check[] {
  const reporting = hooksIn(settings, host.name).filter((hook) => hook.command.includes(` end-call ${host.name}`));
  if (host.settings.events.afterCall.every((name) => reporting.some(({ event }) => event === name))) return [];
  const options = new RegExp(` hook ${host.name}( .*?)?(?: \\|\\| exit 2)?$`).exec(command)?.[1] ?? '';
  const detail = `${path}: the hook does not report what ran, so a call that slips past it goes unnoticed.`;
  return [warn(`${host.name} outcomes`, `${detail} Run "${install}${options}".`)];
}

/** One file's switch also turns off the hooks of the others, but an administrator's hook only in some hosts. */
function switchIn(file: FoundFile, host: Host, { keptBy }: FoundHook): string | undefined {
  const isManaged = keptBy === 'administrator';
  if (!isManaged && admitsOnlyManaged(host, file)) return host.managed.onlyManagedHooks;
  return (isManaged && file.keptBy !== 'administrator' ? host.managed : host.settings).offSwitch?.(file.settings);
}

function checkSwitches({ host, files, hooks }: Installed, found: FoundHook): Check[] {
  const name = `${host.name} settings`;
  if (found !== (hooks.find(({ isPinned }) => isPinned) ?? found))
    return [warn(name, `${found.path} has a hook beside the pinned one, so a call may be decided twice. Take it out.`)];
  return files.flatMap((file) => {
    const off = switchIn(file, host, found);
    return off ? fail(name, `${file.path}: "${off}" keeps the hook from running.`) : [];
  });
}

const isTried = ({ keptBy, hook }: FoundHook): boolean => keptBy !== 'project' || plainCommand.test(hook.command);

function checkHook(host: Host, found: FoundHook, keyFile: KeyFile): Check[] {
  const { path, file, settings, hook, install, isPinned } = found;
  const name = `${host.name} settings`;
  const faults = faultsOf(host, settings, hook);
  const warning = file.warning(host.settings.readsComments);
  const installation = { path, settings, hook, isManaged: found.keptBy === 'administrator', isPinned };
  const untried = `The command in ${path} is not one that "hook install --project" writes, so it was not tried.`;
  return [
    faults.length > 0
      ? fail(name, `${path}: ${faults.join('; ')}. Correct that, or run "${install}" again.`)
      : (warning ? warn : ok)(name, warning ?? path),
    ...checkReports(host, found),
    ...checked(`${host.name} consent`, () => host.doctor.checks?.({ ...installation, keyFile, readSettings }) ?? []),
    ...(isTried(found) ? [] : [warn(`${host.name} hook`, untried)]),
  ];
}

function candidateOf({ host, machine }: Installed, { hook: { command }, isPinned }: FoundHook): Candidate {
  if (!isPinned || !(machine.root || machine.platform === 'windows')) return { host, command, isPinned };
  // An image's script is tried where it lies, and on Windows a command is spelt for another shell than the doctor's.
  return { host, command: scriptCommand(machine) + command.slice(command.indexOf(' hook ')), isPinned };
}

/** `named` is a file that must hold the hook. No checks means that the host has no hook. */
export function inspectSettings(
  host: Host,
  { keyFile, machine, named }: { keyFile: KeyFile; machine: Machine; named?: string },
): { checks: Check[]; candidates: Candidate[]; exposures: HookExposure[] } {
  const installed = findInstalled(host, machine, named);
  const { hooks, errors } = installed;
  const pinned = hooks.find(({ isPinned }) => isPinned);
  const stillRead = pinned && gapsOfHost(installed, pinned).flatMap(({ variables }) => variables ?? []);
  const checks = [
    ...errors.map((error) => fail(`${host.name} settings`, error)),
    ...hooks.flatMap((found) => [...checkHook(host, found, keyFile), ...checkSwitches(installed, found)]),
  ];
  if (checks.length > 0) checks.push(...checked(`${host.name} environment`, () => inspectEnvironment(host, stillRead)));
  return {
    // A hook in two files meets the same conditions twice.
    checks: [...new Map(checks.map((check) => [check.detail, check])).values()],
    candidates: hooks.filter(isTried).map((found) => candidateOf(installed, found)),
    exposures: hooks.map((found) => exposureOfHook(installed, found, keyFile.path)),
  };
}
