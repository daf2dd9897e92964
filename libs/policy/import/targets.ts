/** The translations that several agents' formats have in common. */
import type { Verdict } from '#contract';
import type { DefaultKind, MatchSpec } from '#engine';
import type { Target, Translation } from './permissions.js';

/** The most globs that the alternatives in one entry may multiply to. */
export const MAX_ALTERNATIVES = 256;

export const literalGlob = (text: string): string => text.replace(/[*?[]/g, '[$&]');

/** `ls` alone or with arguments, and not `lsof`. */
export const withAnyArguments = (glob: string): string[] => [glob, `${glob} *`];

export const commands = (globs: readonly string[]): Target => ({ kind: 'command', match: { command: globs } });

export const tools = (glob: string): Target => ({ kind: 'tool', match: { tool: [glob] } });

const everything: Record<DefaultKind, Pick<Target, 'match' | 'when'>> = {
  command: { match: { command: ['*'] } },
  file_read: { match: { operation: ['read'] } },
  file_write: { match: { operation: ['write', 'delete'] } },
  url: { match: {}, when: 'kind == "url"' },
  tool: { match: { tool: ['*/*'] } },
};

export const whole = (kind: DefaultKind): Target => ({ kind, isWhole: true, ...everything[kind] });

export const allMcpTools = (verdict: Verdict): Translation => ({
  targets: [whole('tool')],
  differences:
    verdict === 'allow' ? [] : ["here it also covers the agent's own tools, other than shell, file and fetch tools"],
});

/** An agent that may edit a file may not delete it, and one that may not edit it may not delete it either. */
export const editing = (verdict: Verdict): MatchSpec['operation'] =>
  verdict === 'allow' ? ['write'] : ['write', 'delete'];

export function hosts(written: string, verdict: Verdict): Translation {
  const host = written.trim().toLowerCase();
  if (host === '*') return { targets: [whole('url')] };
  if (/[/@]/.test(host)) return { ignored: 'only a host name is compared; write it without a scheme or path' };
  const only = (value: string, ...differences: string[]): Translation => ({
    targets: [{ kind: 'url', match: { host: [value] } }],
    differences,
  });
  if (host.replace(/^\*\./, '').includes('*')) {
    const parent = /\.([^*]+\.[^*]+)$/.exec(host.slice(host.lastIndexOf('*')))?.[1];
    if (verdict === 'allow' || !parent) return { leftOut: 'a host can have a * only as its whole first label' };
    return only(`*.${parent}`, `here it covers every subdomain of ${parent}`);
  }
  const covers = verdict === 'allow' ? 'allows more: it covers' : 'also covers';
  return only(
    host,
    ...(/^\*\.|^[\d.]+(?::\d+)?$|^\[/.test(host) ? [] : [`here it ${covers} the subdomains of that host`]),
    ...(/:\d+$/.test(host) ? [`here it ${covers} every port`] : []),
  );
}

/** `glob` is absolute, starts at `~`, or is relative to the workspace. */
export function files(
  kind: 'file_read' | 'file_write',
  operation: MatchSpec['operation'],
  glob: string,
  { verdict, anyDepth }: { verdict: Verdict; anyDepth: boolean },
): Translation {
  const only = (path: string, ...differences: string[]): Translation => ({
    targets: [{ kind, match: { path: [path], ...(operation && { operation }) } }],
    differences,
  });
  if (glob.startsWith('!')) return { leftOut: 'a glob cannot make an exception to another' };
  if (/^(?:\/|~(?:\/|$)|[a-z]:\/)/i.test(glob)) return only(glob);

  const path = glob.replace(/^(?:\.{1,2}(?:\/+|$))+/, '') || '**';
  if (verdict !== 'allow')
    return anyDepth && path !== '**' ? only(path) : only(path, 'here it matches in any folder, at any depth');
  if (/(?:^|\/)\.\.(?:\/|$)/.test(glob)) return { leftOut: 'a relative glob cannot reach outside the workspace' };
  // Without `./`, a glob that starts with `**` would hold outside the workspace too.
  return only(anyDepth && !path.startsWith('**') ? `./**/${path}` : `./${path}`);
}

export const withDifference = (translation: Translation, difference: string): Translation => ({
  ...translation,
  differences: [...(translation.differences ?? []), difference],
});
