/** The way from a decision to the line of policy that decided it, or else to all that was in force for its fleet. */
import { useQuery } from '@tanstack/react-query';
import { createSearchParams, Link } from 'react-router';
import type { KeptDecision } from '#client';
import { Text } from '../actions/text.js';
import { sourceName } from '../actions/verdicts.js';
import { useSession } from '../sign-in/session.js';

const address = (tab: string, search: Record<string, string>) =>
  `/policy/${tab}?${createSearchParams(search).toString()}`;

export function PolicyLink({ decision: { id, fleet, policy_revision: asOf } }: { decision: KeptDecision }) {
  const { api, may, key } = useSession();
  const { data, isLoading } = useQuery({
    queryKey: ['deciding-rule', id],
    queryFn: () => api.policy.decidingRule(id),
    enabled: may('admin') && asOf > 0,
    staleTime: Infinity,
  });
  if (asOf === 0) return 'The default';
  if (!may('admin') || isLoading) return `Revision ${asOf}`;

  const inForce = { fleet, as_of: String(asOf) };
  if (!data?.rule) return <Link to={address('effective', inForce)}>Revision {asOf}</Link>;

  const { source, revision, file, line, value } = data.rule;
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
