/** A rule as reports show it, and how two versions of one compare. */
import {
  longestGrant,
  permitsChoice,
  sharesGroup,
  termsText,
  type ApprovalTerms,
  type PolicyChange,
  type PolicyRule,
} from '#contract';
import { matchKeys, type DefaultKind, type RuleSpec } from '#engine';

const timeOf = (at: number | undefined) => (at === undefined ? at : new Date(at).toISOString().replace('.000', ''));

export const toPolicyRule = ({
  id,
  verdict,
  match,
  when,
  message,
  monitored,
  from,
  until,
  approval,
}: RuleSpec): PolicyRule => ({
  id,
  verdict,
  match: Object.fromEntries(Object.entries(match).map(([key, values]) => [key, [...values]])),
  when,
  message,
  mode: monitored ? 'monitor' : 'enforce',
  from: timeOf(from),
  until: timeOf(until),
  approval,
});

/** On one line: `prod: ask command "kubectl *" when !read_only (monitored)`. */
export function describeRule(rule: RuleSpec): string {
  const { id, verdict, match, when, message, mode, from, until, approval } = toPolicyRule(rule);
  const keys = Object.entries(match).map(([key, values]) => `${key} ${values.map((one) => `"${one}"`).join(', ')}`);
  const parts = [
    `${id}: ${verdict} ${keys.join(' and ') || 'anything'}`,
    when && `when ${when.trim().replace(/\s*\n\s*/g, ' ')}`,
    from && `from ${from}`,
    until && `until ${until}`,
    approval && `needing ${termsText(approval)}`,
    message && `saying "${message}"`,
    mode === 'monitor' && '(monitored)',
  ];
  return parts.filter(Boolean).join(' ');
}

const strengthOf = (rule?: RuleSpec): number =>
  !rule || rule.monitored ? 0 : { allow: -1, ask: 1, deny: 2 }[rule.verdict];

/** Whether `wide` is sure to apply wherever `narrow` does. */
function isWithin(narrow?: RuleSpec, wide?: RuleSpec): boolean {
  if (!narrow || !wide || (wide.when !== undefined && wide.when !== narrow.when)) return false;
  if ((wide.from ?? -Infinity) > (narrow.from ?? -Infinity) || (wide.until ?? Infinity) < (narrow.until ?? Infinity))
    return false;
  return matchKeys.every((key) => {
    const values = wide.match[key] && new Set(wide.match[key]);
    return !values || narrow.match[key]?.every((value) => values.has(value));
  });
}

const anyApprover: ApprovalTerms = { count: 1 };

const hostRank = ({ host_ask }: ApprovalTerms): number => (host_ask === undefined ? 0 : host_ask ? 1 : -1);

function demandsLess(before = anyApprover, after = anyApprover): boolean {
  const { by: groups } = before;
  return (
    after.count < before.count ||
    (groups !== undefined && !after.by?.every((group) => sharesGroup(groups, [group]))) ||
    (['session', 'always'] as const).some((one) => permitsChoice([after], one) && !permitsChoice([before], one)) ||
    longestGrant([after]) > longestGrant([before]) ||
    hostRank(after) > hostRank(before)
  );
}

function mayLoosen(before?: RuleSpec, after?: RuleSpec): boolean {
  const [was, is] = [strengthOf(before), strengthOf(after)];
  const stopsLess = was > 0 && (is < was || !isWithin(before, after));
  const asksLess = was === 1 && is === 1 && demandsLess(before?.approval, after?.approval);
  return stopsLess || asksLess || (is < 0 && (was >= 0 || !isWithin(after, before)));
}

/** A change that may go either way, such as a new condition, counts as loosening. */
export const effectOf = (before?: RuleSpec, after?: RuleSpec): PolicyChange['effect'] =>
  mayLoosen(before, after) ? 'loosens' : mayLoosen(after, before) ? 'tightens' : 'neutral';

/** The defaults that an allow rule makes exceptions to. Undefined if it is not about any kind of thing in particular. */
export function kindsAllowedBy({ match }: RuleSpec): DefaultKind[] | undefined {
  const operations = match.operation ?? (match.path && ['read', 'write']);
  const kinds = [
    match.command && 'command',
    match.host && 'url',
    match.tool && 'tool',
    ...(operations ?? []).map((operation) => (operation === 'read' ? 'file_read' : 'file_write')),
  ] as const;
  const named = kinds.filter((kind) => kind !== undefined);
  return named.length > 0 ? named : undefined;
}
