/** Gemini CLI's policy files. There the highest priority wins, and here the strictest verdict. */
import type { Verdict } from '#contract';
import { askingFirst, checkCount, type Entry, type Permissions, type Target } from '../permissions.js';
import { readRules } from './read.js';
import { entriesOf } from './rules.js';

interface Ranked {
  readonly entry: Entry;
  readonly priority: number;
  readonly strictness: number;
}

const strictnessOf: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

export function readGemini(text: string): Permissions {
  const { rules, otherKeys } = readRules(text);
  const ranked = rules
    .flatMap((rule) =>
      entriesOf(rule).map((entry) => ({
        entry,
        priority: rule.priority,
        strictness: strictnessOf[entry.verdict ?? 'deny'],
      })),
    )
    .sort((a, b) => a.priority - b.priority || a.strictness - b.strictness);
  checkCount(ranked.map(({ entry }) => entry));
  const settled = ranked.map((each) => ({ ...each, entry: withFallbacks(each, ranked) }));
  const others = otherKeys.map((key) => ({ ...key, text: '', leftOut: 'only [[rule]] tables are carried over' }));
  return { entries: [...settled.flatMap((each) => withConflicts(each, settled)), ...others], otherwise: askingFirst };
}

const outranks = (one: Ranked, other: Ranked): boolean =>
  one.priority > other.priority && one.strictness < other.strictness;

/** A rule on a whole kind, with looser ones above it, is what a default is here. */
function withFallbacks(own: Ranked, all: readonly Ranked[]): Entry {
  const { entry } = own;
  const targets = entry.targets?.map((target) => {
    if (!target.isWhole) return target;
    const looser = all.filter(
      (other) => other.strictness < own.strictness && other.entry.targets?.some(({ kind }) => kind === target.kind),
    );
    // A default would also yield to the looser rules below it.
    return { ...target, isDefault: looser.length > 0 && looser.every((other) => outranks(other, own)) };
  });
  return { ...entry, targets };
}

function mayOverlap(a: Target, b: Target): boolean {
  if (a.kind !== b.kind) return false;
  const [these, those] = [a, b].map(({ match }) => match.command ?? match.tool);
  const mayCover = (wide: string, narrow: string) => {
    const star = wide.indexOf('*');
    return star === -1 ? wide === narrow : narrow.startsWith(wide.slice(0, star));
  };
  return !these || !those || these.some((one) => those.some((other) => mayCover(one, other) || mayCover(other, one)));
}

function withConflicts(own: Ranked, all: readonly Ranked[]): Entry[] {
  const { entry } = own;
  const { targets = [], differences = [] } = entry;
  const beaten = (isDefault: boolean) =>
    all.find(
      (other) =>
        outranks(own, other) &&
        other.entry.targets?.some(
          (theirs) => !!theirs.isDefault === isDefault && targets.some((ours) => mayOverlap(ours, theirs)),
        ),
    )?.entry;
  const rule = beaten(false);
  const lost = rule && `it outranked the ${rule.verdict} on line ${rule.line}, which wins here where both match`;
  const carried = lost ? { ...entry, differences: [...differences, lost] } : entry;
  if (entry.verdict !== 'ask' || !beaten(true)) return [carried];
  // Only an allow rule lifts a default of deny. The ask rule still holds over it.
  const lifted = targets.filter(({ isDefault }) => !isDefault);
  return [carried, { ...entry, verdict: 'allow', targets: lifted, differences: [], liftsDefault: true }];
}
