/** Finds, adds and removes Gatehouse's entries in a host's settings, and touches nothing else. */
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isFields, textsAt, type Fields } from '../payload.js';
import type { HostName } from '../replies.js';
import type { Place } from './document.js';
import { layouts } from './layouts.js';
import { SettingsFile } from './settings-file.js';

export interface InstalledHook {
  readonly event: string;
  readonly command: string;
  readonly handler: Fields;
  readonly matcher: unknown;
  /** What to remove: the handler, or its group if it is alone there. */
  readonly place: Place;
}

export interface Wanted {
  /** How to start Gatehouse. */
  readonly program: string;
  /** Seconds. */
  readonly timeout: number;
  /** Further options of the hook, already quoted. */
  readonly options?: string;
}

const sessionEndTimeout = 5;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const eventsOf = ({ hooks }: Fields): Fields => (isFields(hooks) ? hooks : {});

export function hooksIn(settings: Fields, host: HostName): InstalledHook[] {
  const ours = new RegExp(
    `(?:gatehouse(?:\\.cjs|\\.cmd|@\\S+)?|apps/cli/bin\\.js)["']?\\s+hook\\s+(?:${host}|end-session)(?![\\w-])`,
  );
  return Object.entries(eventsOf(settings)).flatMap(([event, entries]) =>
    listOf(entries).flatMap((entry, at) => {
      if (!isFields(entry)) return [];
      const handlers = Array.isArray(entry.hooks) ? listOf(entry.hooks) : [entry];
      return handlers.flatMap((handler, inner) => {
        if (!isFields(handler)) return [];
        const command = textsAt(handler, 'command', 'bash', 'powershell').find((text) => ours.test(text));
        const place = handlers.length === 1 ? ['hooks', event, at] : ['hooks', event, at, 'hooks', inner];
        return command ? { event, command, handler, matcher: entry.matcher, place } : [];
      });
    }),
  );
}

function entriesFor(host: HostName, { program, timeout, options }: Wanted): [event: string, entry: Fields][] {
  const layout = layouts[host];
  const handler = (command: string, seconds: number) => ({
    ...layout.handler(command),
    [layout.timeout.key]: seconds * (layout.timeout.perSecond ?? 1),
  });
  const exitGuard = layout.needsExitGuard && process.platform !== 'win32' && '|| exit 2';
  const gate = {
    ...handler([program, 'hook', host, '--timeout', timeout, options, exitGuard].filter(Boolean).join(' '), timeout),
    ...layout.failClosed,
  };
  const farewell = handler(`${program} hook end-session`, sessionEndTimeout);
  const entries: [string, Fields][] = [
    [layout.event, layout.matchAll ? { matcher: layout.matchAll, hooks: [gate] } : gate],
  ];
  if (layout.sessionEndEvent)
    entries.push([layout.sessionEndEvent, layout.matchAll ? { hooks: [farewell] } : farewell]);
  return entries;
}

function removeHooks(file: SettingsFile, host: HostName): void {
  // Each removal moves what follows it, so the rest is looked up afresh.
  for (let left = hooksIn(file.settings(), host).length; left > 0; left--) {
    const hook = hooksIn(file.settings(), host).at(-1);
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
export function install(host: HostName, path: string, wanted: Wanted): boolean {
  const file = new SettingsFile(path);
  const entries = entriesFor(host, wanted);
  const required = Object.entries(layouts[host].required ?? {});
  const isComplete = (settings: Fields) =>
    hooksIn(settings, host).length === entries.length &&
    required.every(([key]) => key in settings) &&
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
  if (!isComplete(file.settings()))
    throw file.fault('the hook would not take effect; "hooks" may be there twice, or be an alias');
  file.save();
  return true;
}

/** Whether the file was changed. */
export function uninstall(host: HostName, path: string): boolean {
  if (!existsSync(path)) return false;
  const file = new SettingsFile(path);
  if (hooksIn(file.settings(), host).length === 0) return false;
  removeHooks(file, host);
  const left = file.settings();
  if (hooksIn(left, host).length > 0) throw file.fault('the hook could not be taken out; "hooks" may be there twice');
  const isSpent =
    basename(path) === 'gatehouse.json' &&
    Object.keys(left).every((key) => key === 'version') &&
    lstatSync(path).isFile();
  if (isSpent) rmSync(path);
  else file.save();
  return true;
}
