/** The one path guard, for file tools, tool calls and shell commands. */
import type { GlobLists } from '../../policy-spec.js';
import type { Hit } from '../../rule.js';
import { rules } from '../rules.js';
import { protectionsOf } from './classify.js';
import { pathMatcher, splitPath, type PathOptions } from './path-glob.js';

export type Access = 'read' | 'write' | 'delete' | 'send';

const verbs: Record<Access, string> = { read: 'Reads', write: 'Writes', delete: 'Deletes', send: 'Sends out' };

export class PathGuard {
  readonly #listed;

  constructor({ deny, ask }: GlobLists) {
    this.#listed = [
      ...deny.map((entry) => ({ ...entry, rule: rules.pathDeny, effect: 'closes' })),
      ...ask.map((entry) => ({ ...entry, rule: rules.pathAsk, effect: 'asks about' })),
    ].map((entry) => ({ ...entry, matches: pathMatcher(entry.value) }));
  }

  /** `path` is normalised. */
  judge(access: Access, path: string, options: PathOptions = {}): Hit[] {
    const changes = access === 'write' || access === 'delete';
    // A folder cannot be told from a file here, and whatever reads or removes one takes all of it.
    const whole = { glob: options.glob, recursive: options.recursive || access !== 'write' };
    const hits: Hit[] = protectionsOf(path, changes, whole).map(({ rule, what }) => ({
      rule,
      reason: `${verbs[access]} ${options.glob ? `${path} and so maybe a protected file` : path}, ${what}.`,
      text: path,
      outward: access === 'send',
    }));
    return this.hasLists ? [...hits, ...this.listed(verbs[access], path, options)] : hits;
  }

  get hasLists(): boolean {
    return this.#listed.length > 0;
  }

  /** What the tenant's own lists say about the path. */
  listed(verb: string, path: string, options: PathOptions): Hit[] {
    const hits: Hit[] = [];
    if (this.#listed.length === 0) return hits;
    const split = splitPath(path);
    for (const { rule, effect, value, source, matches } of this.#listed) {
      // Each layer's entry is a finding of its own: a fleet may clear its own, but not the organisation's.
      if (hits.some((hit) => hit.rule === rule && hit.source === source) || !matches(split, options)) continue;
      const reason = `${verb} ${path}, which the policy ${effect} with "${value}".`;
      hits.push({ rule, reason, text: path, source, pattern: value });
    }
    return hits;
  }
}
