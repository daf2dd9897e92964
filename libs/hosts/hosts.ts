/** The list of hosts, and which of them is calling. */
import type { Fields } from './calls/payload.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini/index.js';
import { hermes } from './hermes/index.js';
import type { Host, Replies } from './host.js';

export const hosts: readonly Host[] = [hermes, claude, codex, gemini, cursor, copilot];

/** For when none is named. Other hosts run the hooks in its settings too. */
export const defaultHost = claude;

export function hostNamed(name: string): Host {
  const host = hosts.find((each) => each.name === name);
  if (!host) throw new Error(`There is no host "${name}".`);
  return host;
}

/** A host that runs another's hooks brings its own tools, and its own idea of "ask". */
export function callerOf(named: Host, payload: Fields): { host: Host; replies: Replies } {
  for (const host of hosts) {
    const replies = host.beforeCall.recognise?.(named.name, payload);
    if (replies) return { host, replies };
  }
  return { host: named, replies: named.beforeCall.replies };
}

export const callerByEnvironment = (): Host => hosts.find(({ environment }) => environment.isCaller?.()) ?? defaultHost;
