/** Adds and removes Gatehouse's entries in a host's settings, and touches nothing else. */
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { shellJoin } from '#engine/shell-quote';
import { isFields, listOf, valueAt, type Fields } from '../calls/payload.js';
import type { Host } from '../host.js';
import { thisPlatform, type Platform } from '../managed/places.js';
import type { Place } from './document.js';
import { eventsOf, hooksIn } from './handlers.js';
import { SettingsFile } from './settings-file.js';

export interface HookCommand {
  /** How to start Gatehouse. */
  readonly program: string;
  /** Seconds. */
  readonly timeout: number;
  /** Further options of the hook. */
  readonly options?: readonly string[];
  /** Whether the host also reports the end of each call. By default it does. */
  readonly afterCalls?: boolean;
  /** By default, this one. */
  readonly platform?: Platform;
  /** In the place of the host's usual one. `args` are the words of the command that follow the program. */
  readonly handler?: (command: string, args: readonly string[]) => Fields;
}

const endTimeout = 5;
/** Seconds that the host's overall time-out leaves to its other hooks. */
const overallMargin = 30;

function entriesFor(host: Host, wanted: HookCommand): [event: string, entry: Fields][] {
  const layout = host.settings;
  const { program, timeout, options = [], afterCalls = true, platform = thisPlatform() } = wanted;
  const handler = (args: readonly string[], seconds: number, ending = '') => ({
    ...(wanted.handler ?? layout.handler)(`${program} ${shellJoin(args)}${ending}`, args),
    [layout.timeout.key]: seconds * (layout.timeout.perSecond ?? 1),
  });
  const exitGuard = layout.needsExitGuard && platform !== 'windows' ? ' || exit 2' : '';
  const beforeCall = {
    ...handler(['hook', host.name, '--timeout', String(timeout), ...options], timeout, exitGuard),
    ...layout.failClosed,
  };
  const sessionEnd = handler(['hook', 'end-session'], endTimeout);
  const afterCall = { ...handler(['hook', 'end-call', host.name, ...options], endTimeout), ...layout.inBackground };
  const forEveryTool = (one: Fields) => (layout.matchAll ? { matcher: layout.matchAll, hooks: [one] } : one);
  const entries: [string, Fields][] = [[layout.events.beforeCall, forEveryTool(beforeCall)]];
  if (afterCalls) for (const event of layout.events.afterCall) entries.push([event, forEveryTool(afterCall)]);
  if (layout.events.sessionEnd)
    entries.push([layout.events.sessionEnd, layout.matchAll ? { hooks: [sessionEnd] } : sessionEnd]);
  return entries;
}

/** Seconds after which the host cuts off any hook, whatever the hook's own entry says. */
export function overallTimeoutOf(host: Host, settings: Fields): number {
  const { overallTimeout } = host.settings;
  if (!overallTimeout) return Infinity;
  const { place, byDefault } = overallTimeout;
  const seconds = Number(valueAt(settings, ...place) ?? byDefault);
  return seconds === 0 ? Infinity : seconds || byDefault;
}

function raiseOverallTimeout(file: SettingsFile, host: Host, timeout: number): void {
  const { place } = host.settings.overallTimeout ?? {};
  if (!place || overallTimeoutOf(host, file.settings()) > timeout) return;
  file.put(place, timeout + overallMargin);
}

/** Takes it out if it has the value that `install` gave it. */
function restoreOverallTimeout(file: SettingsFile, host: Host): void {
  const { overallTimeout, timeout } = host.settings;
  if (!overallTimeout) return;
  for (const { handler } of hooksIn(file.settings(), host.name))
    file.unset(overallTimeout.place, Number(handler[timeout.key]) + overallMargin);
}

function removeHooks(file: SettingsFile, host: Host): void {
  restoreOverallTimeout(file, host);
  // Each removal moves what follows it, so the rest is looked up afresh.
  for (let left = hooksIn(file.settings(), host.name).length; left > 0; left--) {
    const hook = hooksIn(file.settings(), host.name).at(-1);
    if (!hook) break;
    const events = eventsOf(file.settings());
    const emptied: Place[] = [];
    if (hook.place.length === 3 && listOf(events[hook.event]).length === 1) {
      if (Object.keys(events).length === 1) emptied.push(['hooks']);
      emptied.push(['hooks', hook.event]);
    }
    file.document.remove(emptied.find((place) => !file.document.hasComments(place)) ?? hook.place);
  }
}

/** Whether the document was changed. It is not saved. */
export function addHooks(file: SettingsFile, host: Host, wanted: HookCommand): boolean {
  const entries = entriesFor(host, wanted);
  const required = Object.entries(host.settings.required ?? {});
  const isComplete = (settings: Fields) =>
    hooksIn(settings, host.name).length === entries.length &&
    required.every(([key]) => key in settings) &&
    overallTimeoutOf(host, settings) > wanted.timeout &&
    entries.every(([event, entry]) =>
      listOf(eventsOf(settings)[event]).some((present) =>
        isDeepStrictEqual(JSON.parse(JSON.stringify(present)), entry),
      ),
    );
  const before = file.settings();
  if (isComplete(before)) return false;
  if (before.hooks != null && !isFields(before.hooks)) throw file.fault('"hooks" should map each event to a list');

  removeHooks(file, host);
  for (const [key, value] of required) if (!(key in before)) file.set([key], value);
  for (const [event, entry] of entries) {
    const { hooks } = file.settings();
    const list = isFields(hooks) ? hooks[event] : undefined;
    if (Array.isArray(list)) file.set(['hooks', event, list.length], entry);
    else if (list != null) throw file.fault(`"hooks.${event}" should be a list`);
    else if (isFields(hooks)) file.set(['hooks', event], [entry]);
    else file.set(['hooks'], { [event]: [entry] });
  }
  raiseOverallTimeout(file, host, wanted.timeout);
  if (!isComplete(file.settings()))
    throw file.fault('the hook would not take effect; a section that it needs may be there twice, or be an alias');
  return true;
}

export function takeOutHooks(file: SettingsFile, host: Host): void {
  removeHooks(file, host);
  if (hooksIn(file.settings(), host.name).length > 0)
    throw file.fault('the hook could not be taken out; "hooks" may be there twice, or be written inline');
}

/** Whether deleting the file would lose nothing: no setting, no comment and no link. */
export const isEmpty = (file: SettingsFile): boolean =>
  /^\s*(?:\{\s*(?:"version":\s*\d+\s*)?\}\s*)?$/.test(file.document.text()) && lstatSync(file.path).isFile();

/** Whether the file was changed. */
export function install(host: Host, path: string, wanted: HookCommand): boolean {
  const file = new SettingsFile(path);
  const changed = addHooks(file, host, wanted);
  if (changed) file.save();
  return changed;
}

/** Whether the file was changed. */
export function uninstall(host: Host, path: string): boolean {
  if (!existsSync(path)) return false;
  const file = new SettingsFile(path);
  if (hooksIn(file.settings(), host.name).length === 0) return false;
  takeOutHooks(file, host);
  if (basename(path) === 'gatehouse.json' && isEmpty(file)) rmSync(path);
  else file.save();
  return true;
}
