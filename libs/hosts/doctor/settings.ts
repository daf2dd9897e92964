/** Looks for what, in a host's settings, would let a call slip past the hook. */
import { resolve } from 'node:path';
import { joinWords } from '../../../apps/cli/shell-words.js';
import { hosts } from '../hosts.js';
import type { Fields } from '../calls/payload.js';
import type { HostName } from '../replies.js';
import { hooksIn, type InstalledHook } from '../settings/handlers.js';
import { overallTimeoutOf } from '../settings/installation.js';
import { layouts } from '../settings/layouts.js';
import { SettingsFile } from '../settings/settings-file.js';
import { checked, type Check } from './check.js';
import { unmetConditions } from './conditions.js';
import { inspectEnvironment } from './environment.js';

/** A command to try as the host would run it. */
export interface Candidate {
  readonly host: HostName;
  readonly command: string;
}

/** A project's settings may be a stranger's, so nothing else in them is run. */
const plainCommand = /^gatehouse hook \w+(?: [\w@+=:,./-]+| '[\p{L}\w @+=:,./-]+')*(?: \|\| exit 2)?$/u;

function faultsOf(host: HostName, settings: Fields, { command, handler, matcher }: InstalledHook): string[] {
  const { timeout, overallTimeout, failClosed = {} } = layouts[host];
  const { defaultTimeout } = hosts[host];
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

/** A file that the host reads, with the options of `hook install` that write it. */
interface Source {
  readonly path: string;
  readonly options: readonly string[];
  readonly isTrusted: boolean;
}

function sourcesOf(host: HostName, named: string | undefined): Source[] {
  const { userFile, projectFile, localFile } = layouts[host];
  const sources = [
    { path: userFile(), options: [], isTrusted: true },
    named && { path: named, options: ['--file', named], isTrusted: true },
    projectFile && { path: projectFile, options: ['--project'], isTrusted: false },
    localFile && { path: localFile, options: ['--file', localFile], isTrusted: false },
  ].flatMap((source) => (source ? { ...source, path: resolve(source.path) } : []));
  return sources.filter(({ path }, at) => sources.findIndex((first) => first.path === path) === at);
}

/** `named` is a file that must hold the hook. No checks means that the host has no hook. */
export function inspectSettings(host: HostName, named?: string): { checks: Check[]; candidates: Candidate[] } {
  const { event, offSwitch, readsComments } = layouts[host];
  const name = `${host} settings`;
  const checks: Check[] = [];
  const switchedOff: Check[] = [];
  const candidates: Candidate[] = [];
  for (const { path, options, isTrusted } of sourcesOf(host, named)) {
    const install = `"gatehouse hook install ${joinWords([host, ...options])}"`;
    try {
      const file = new SettingsFile(path);
      const settings = file.settings();
      // One file's switch also turns off the hooks of the others.
      const off = offSwitch?.(settings);
      if (off) switchedOff.push({ name, status: 'fail', detail: `${path}: "${off}" keeps the hook from running.` });
      const hook = hooksIn(settings, host).find((each) => each.event === event);
      if (!hook && named && path === resolve(named)) throw new Error(`${path} has no hook. Run ${install}.`);
      if (!hook) continue;
      const faults = faultsOf(host, settings, hook);
      const warning = file.warning(readsComments);
      checks.push(
        faults.length > 0
          ? { name, status: 'fail', detail: `${path}: ${faults.join('; ')}. Correct that, or run ${install} again.` }
          : { name, status: warning ? 'warn' : 'ok', detail: warning ?? path },
        ...checked(`${host} consent`, () => unmetConditions(host, { path, settings, hook })),
      );
      if (isTrusted || plainCommand.test(hook.command)) candidates.push({ host, command: hook.command });
      else
        checks.push({
          name: `${host} hook`,
          status: 'warn',
          detail: `The command in ${path} is not one that "hook install --project" writes, so it was not tried.`,
        });
    } catch (error) {
      checks.push({ name, status: 'fail', detail: (error as Error).message });
    }
  }
  if (checks.length === 0) return { checks, candidates };
  const all = [...checks, ...switchedOff, ...checked(`${host} environment`, () => inspectEnvironment(host))];
  // A hook in two files meets the same conditions twice.
  return { checks: [...new Map(all.map((check) => [check.detail, check])).values()], candidates };
}
