/** The way from a decision or a dry run to the line of policy that decided it. */
import { useQuery } from '@tanstack/react-query';
import { createSearchParams, Link } from 'react-router';
import type { EffectivePolicy, KeptDecision } from '#client';
import { Text } from '../actions/text.js';
import { sourceName, type LinkToRule } from '../actions/verdicts.js';
import { useSession } from '../sign-in/session.js';

const address = (tab: string, search: Record<string, string>) =>
  `/policy/${tab}?${createSearchParams(search).toString()}`;

/** Without such a line, or that of a monitored rule, it leads to all that was in force for the decision's fleet. */
export function PolicyLink({ decision: { id, fleet, policy_revision: asOf } }: { decision: KeptDecision }) {
  const { api, may, key } = useSession();
  const { data, isLoading } = useQuery({
    queryKey: ['deciding-rule', id],
    queryFn: () => api.policy.decidingRule(id),
    enabled: may('auditor') && asOf > 0,
    staleTime: Infinity,
  });
  if (asOf === 0) return 'The default';
  if (!may('auditor') || isLoading) return `Revision ${asOf}`;

  const inForce = { fleet, as_of: String(asOf) };
  const written = data?.rule ?? data?.would;
  if (!written) return <Link to={address('effective', inForce)}>Revision {asOf}</Link>;

  const { source, revision, file, line, value } = written;
  // A fleet's admin may see the organisation's rules, but not its text.
  const to =
    key.fleet && source === 'org'
      ? address('effective', { ...inForce, find: String(value) })
      : address('history', { revision: String(revision), line: String(line), ...(file && { file }) });
  return (
    <Link to={to}>
      <Text>{[`Revision ${revision}`, sourceName(source), file, `line ${line}`].filter(Boolean).join(', ')}</Text>
    </Link>
  );
}

const defaultKeys: Record<string, string> = {
  'policy.default': 'approvals.default',
  'policy.default-file-read': 'defaults.file_read',
  'policy.default-file-write': 'defaults.file_write',
  'policy.default-url': 'defaults.url',
  'policy.default-tool': 'defaults.tool',
};

function entryOf({ settings, rules }: EffectivePolicy, { id, source, pattern }: Parameters<LinkToRule>[0]) {
  if (id in defaultKeys) return settings.find((entry) => entry.source === source && entry.key === defaultKeys[id]);
  const found = rules.filter(
    (entry) => entry.source === source && (entry.rule ? `rule.${entry.rule.id}` === id : entry.value === pattern),
  );
  // The same text may stand in two lists, and no link is better than a wrong one.
  return found.length === 1 ? found[0] : undefined;
}

/** For a dry run, of which no record says where its rules were written. */
export function useRuleLinks(fleet: string, asOf: number): LinkToRule {
  const { api, may, key } = useSession();
  const { data: policy } = useQuery({
    queryKey: ['rule-lines', fleet, asOf],
    queryFn: () => api.policy.effective(fleet, asOf),
    enabled: (may('auditor') || may('author')) && asOf > 0,
    staleTime: Infinity,
  });
  const { data: layers } = useQuery({
    queryKey: ['layer-revisions', fleet, asOf],
    queryFn: async () => {
      const [own, org] = await Promise.all([api.policy.get(fleet), key.fleet ? undefined : api.policy.get()]);
      return { own: own.revision, org: org?.revision };
    },
    enabled: policy !== undefined,
    staleTime: Infinity,
  });
  return (rule) => {
    const entry = policy && entryOf(policy, rule);
    if (!entry?.line) return undefined;
    const { source, file, line, value } = entry;
    const revision = source === 'org' ? layers?.org : layers?.own;
    const to =
      revision && revision <= asOf
        ? address('history', { revision: String(revision), line: String(line), ...(file && { file }) })
        : address('effective', {
            fleet,
            as_of: String(asOf),
            ...(!(rule.id in defaultKeys) && { find: String(value) }),
          });
    return (
      <Link to={to}>
        <Text>{[sourceName(source), file, `line ${line}`].filter(Boolean).join(', ')}</Text>
      </Link>
    );
  };
}
