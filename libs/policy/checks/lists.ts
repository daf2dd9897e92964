/** Errors of meaning outside `rules`: entries that are well-formed YAML and yet could never take effect. */
import {
  checkAllowlistEntry,
  checkCommandPattern,
  checkMount,
  checkPathGlob,
  checkRegex,
  checkSsrfExemption,
  checkToolGlob,
} from '#engine';
import { nearest } from '../document/nearest.js';
import type { WrittenPolicy } from '../document/schema.js';
import type { CompiledLayer } from '../layer.js';
import { delegableKeys, delegationCovers, lists, type RuleList } from '../layering/keys.js';
import { problemAt, quote, type Problem } from '../problem.js';
import { requestOf } from '../validation/tests.js';
import { checkEach, tooMany, type Check } from './entries.js';
import { policyLimits } from './limits.js';

const checkUser: Check = (user) => {
  if (user.endsWith(':*')) return 'there is no "everyone"; list each id, or let people pair';
  return user.includes(',') ? 'this is read as one id; give each id an entry of its own' : undefined;
};

const listChecks: readonly [RuleList, Check, limit?: number][] = [
  [lists.deny, checkCommandPattern],
  [lists.ask, checkCommandPattern],
  [lists.allowlist, checkAllowlistEntry],
  [lists.users, checkUser],
  [lists.mounts, checkMount, policyLimits.mounts],
  [lists.ssrfExempt, checkSsrfExemption],
  [lists.deniedPaths, checkPathGlob],
  [lists.askedPaths, checkPathGlob],
  [lists.deniedTools, checkToolGlob],
  [lists.askedTools, checkToolGlob],
];

export function checkLists(layer: CompiledLayer): Problem[] {
  const { written } = layer;
  const patterns = (written.security?.custom_redaction_patterns ?? []).flatMap(({ pattern }) => pattern ?? []);
  return [
    ...listChecks.flatMap(([list, check, limit]) => checkEach(list.in(written), check, limit)),
    ...checkEach(patterns, checkRegex, policyLimits.expressions),
    ...checkPlatforms(written),
    ...checkAliases(written),
    ...checkDelegation(layer),
    ...checkScanRules(layer),
    ...(written.tests ?? []).flatMap((test) => {
      const read = requestOf(test);
      return 'problem' in read ? read.problem : [];
    }),
  ];
}

function checkPlatforms({ gateway }: WrittenPolicy): Problem[] {
  return (gateway?.allowed_users ?? [])
    .filter(({ value }) => !/^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,63}$/u.test(value.key.trim()))
    .map((entry) => problemAt(entry, `${quote(entry.value.key)} is not a platform's name; write one such as telegram`));
}

function checkAliases({ approvals, defaults }: WrittenPolicy): Problem[] {
  const pairs = [
    [approvals?.cron_mode, 'cron_mode', approvals?.unattended_mode, 'unattended_mode'],
    [approvals?.default, 'approvals.default', defaults?.command, 'defaults.command'],
  ] as const;
  return pairs.flatMap(([one, name, other, otherName]) =>
    one && other && one.value !== other.value
      ? problemAt(one, `${name} and ${otherName} (line ${other.line}) are one setting, and differ; keep one`)
      : [],
  );
}

function checkDelegation({ origin, written }: CompiledLayer): Problem[] {
  return checkEach(written.delegate ?? [], (entry) => {
    if (origin !== 'org') return "only the organisation's policy can delegate; remove it";
    if (delegableKeys.some((key) => delegationCovers(entry, key))) return undefined;
    const likely = delegableKeys.find((key) => key.endsWith(`.${entry}`)) ?? nearest(entry, delegableKeys);
    const remedy = likely ? `did you mean "${likely}"?` : 'name one such as "approvals.mode"';
    return `it is not a key that a fleet could loosen; ${remedy}`;
  });
}

function checkScanRules({ scanRules }: CompiledLayer): Problem[] {
  const surplus = scanRules[policyLimits.expressions];
  if (surplus) return [tooMany(surplus, policyLimits.expressions)];
  const firstUse = new Map<string, string>();
  return scanRules.flatMap((written) => {
    const { id, pattern, paths, source } = written.value;
    const earlier = firstUse.get(id);
    if (!earlier) firstUse.set(id, source);
    return [
      ...(earlier ? [problemAt(written, `the id ${quote(id)} is taken by ${earlier}; rename one`)] : []),
      ...checkEach([{ ...written, value: pattern }], checkRegex),
      ...checkEach(
        paths.map((value) => ({ ...written, value })),
        checkPathGlob,
      ),
    ];
  });
}
