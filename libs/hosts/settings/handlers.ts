/** Finds the hooks in a host's settings, and Gatehouse's own among them. */
import { shellJoin } from '#engine/shell-quote';
import { isFields, listOf, textsAt, type Fields } from '../calls/payload.js';
import type { Place } from './document.js';

export interface InstalledHook {
  readonly event: string;
  readonly command: string;
  readonly handler: Fields;
  readonly matcher: unknown;
  /** What to remove: the handler, or its group if it is alone there. */
  readonly place: Place;
}

export const eventsOf = ({ hooks }: Fields): Fields => (isFields(hooks) ? hooks : {});

/** A program with a list of arguments is spelt as a shell's command. */
function commandsOf(handler: Fields): string[] {
  if (Array.isArray(handler.args)) return [shellJoin(textsAt(handler, 'command', 'args'))];
  return textsAt(handler, 'command', 'bash', 'powershell');
}

/** Those whose command matches. */
export function handlersIn(settings: Fields, wanted = /./): InstalledHook[] {
  return Object.entries(eventsOf(settings)).flatMap(([event, entries]) =>
    listOf(entries).flatMap((entry, at) => {
      if (!isFields(entry)) return [];
      const handlers = Array.isArray(entry.hooks) ? listOf(entry.hooks) : [entry];
      return handlers.flatMap((handler, inner) => {
        if (!isFields(handler)) return [];
        const command = commandsOf(handler).find((text) => wanted.test(text));
        const place = handlers.length === 1 ? ['hooks', event, at] : ['hooks', event, at, 'hooks', inner];
        return command ? { event, command, handler, matcher: entry.matcher, place } : [];
      });
    }),
  );
}

export const hooksIn = (settings: Fields, hostName: string): InstalledHook[] =>
  handlersIn(
    settings,
    new RegExp(
      `(?:gatehouse(?:\\.cjs|\\.cmd|@\\S+)?|apps/cli/bin\\.js)["']?\\s+hook\\s+(?:${hostName}|end-session|end-call)(?![\\w-])`,
    ),
  );
