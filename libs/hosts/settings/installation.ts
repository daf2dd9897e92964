/** Adds and removes Gatehouse's entries in a host's settings, and touches nothing else. */
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isFields, listOf, valueAt, type Fields } from '../calls/payload.js';
import type { Host } from '../host.js';
import type { Place } from './document.js';
import { eventsOf, hooksIn } from './handlers.js';
import { SettingsFile } from './settings-file.js';

interface HookCommand {
  /** How to start Gatehouse. */
  readonly program: string;
  /** Seconds. */
  readonly timeout: number;
  /** Further options of the hook, already quoted. */
  readonly options?: string;
  /** Whether the host also reports the end of each call. By default it does. */
  readonly afterCalls?: boolean;
}

const endTimeout = 5;
/** Seconds that the host's overall time-out leaves to its other hooks. */
const overallMargin = 30;

function entriesFor(
  host: Host,
  { program, timeout, options, afterCalls = true }: HookCommand,
): [event: string, entry: Fields][] {
  const layout = host.settings;
  const handler = (command: string, seconds: number) => ({
    ...layout.handler(command),
    [layout.timeout.key]: seconds * (layout.timeout.perSecond ?? 1),
  });
  const exitGuard = layout.needsExitGuard && process.platform !== 'win32' && '|| exit 2';
  const beforeCall = {
    ...handler(
      [program, 'hook', host.name, '--timeout', timeout, options, exitGuard].filter(Boolean).join(' '),
      timeout,
    ),
    ...layout.failClosed,
  };
  const sessionEnd = handler(`${program} hook end-session`, endTimeout);
  const endCall = [program, 'hook end-call', host.name, options].filter(Boolean).join(' ');
  const afterCall = { ...handler(endCall, endTimeout), ...layout.inBackground };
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
  const [section, key] = place;
  const given = file.settings()[section];
  if (given != null && !isFields(given)) throw file.fault(`"${section}" should be a set of settings`);
  file.document.remove(place);
  if (isFields(file.settings()[section])) file.document.set(place, timeout + overallMargin);
  else file.document.set([section], { [key]: timeout + overallMargin });
}

/** Takes it out if it has the value that `install` gave it. */
function restoreOverallTimeout(file: SettingsFile, host: Host): void {
  const { overallTimeout, timeout } = host.settings;
  if (!overallTimeout) return;
  const settings = file.settings();
  const ours = hooksIn(settings, host.name).map(({ handler }) => Number(handler[timeout.key]) + overallMargin);
  if (!ours.includes(overallTimeoutOf(host, settings))) return;
  const [section] = overallTimeout.place;
  const isAlone = Object.keys(settings[section] ?? {}).length === 1 && !file.document.hasComments([section]);
  file.document.remove(isAlone ? [section] : overallTimeout.place);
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

/** Whether the file was changed. */
export function install(host: Host, path: string, wanted: HookCommand): boolean {
  const file = new SettingsFile(path);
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
  for (const [key, value] of required) if (!(key in before)) file.document.set([key], value);
  for (const [event, entry] of entries) {
    const { hooks } = file.settings();
    const list = isFields(hooks) ? hooks[event] : undefined;
    if (Array.isArray(list)) file.document.set(['hooks', event, list.length], entry);
    else if (list != null) throw file.fault(`"hooks.${event}" should be a list`);
    else if (isFields(hooks)) file.document.set(['hooks', event], [entry]);
    else file.document.set(['hooks'], { [event]: [entry] });
  }
  raiseOverallTimeout(file, host, wanted.timeout);
  if (!isComplete(file.settings()))
    throw file.fault('the hook would not take effect; a section that it needs may be there twice, or be an alias');
  file.save();
  return true;
}

/** Whether the file was changed. */
export function uninstall(host: Host, path: string): boolean {
  if (!existsSync(path)) return false;
  const file = new SettingsFile(path);
  if (hooksIn(file.settings(), host.name).length === 0) return false;
  removeHooks(file, host);
  const left = file.settings();
  if (hooksIn(left, host.name).length > 0)
    throw file.fault('the hook could not be taken out; "hooks" may be there twice');
  const isOursAndEmpty =
    basename(path) === 'gatehouse.json' &&
    Object.keys(left).every((key) => key === 'version') &&
    lstatSync(path).isFile();
  if (isOursAndEmpty) rmSync(path);
  else file.save();
  return true;
}
