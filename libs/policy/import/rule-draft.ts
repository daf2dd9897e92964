/** The rules and defaults that an import is writing. Each entry either becomes one of them or is listed. */
import type { Verdict } from '#contract';
import { findSecrets, type DefaultKind, type MatchSpec } from '#engine';
import { compileLayer } from '../compile.js';
import { quote, type Place } from '../problem.js';
import { validateLayer } from '../validation/validate.js';
import type { Entry, Permissions, Target } from './permissions.js';
import { policyText, type DraftRule } from './policy-text.js';
import { Reporter } from './report.js';
import { literalGlob } from './targets.js';
import { unclearableIn } from './unclearable.js';

const MAX_MESSAGE_LENGTH = 500;
/** A shorter one, such as `postgres`, may be an ordinary word in another entry. */
const SHORTEST_REUSED_SECRET = 12;

/** A token that is recognised in one entry may stand in another where it would not be. */
const secretsAmong = (entries: readonly Entry[]): string[] =>
  entries
    .flatMap(({ text }) => findSecrets(text).map(({ start, end }) => text.slice(start, end).replace(/(?::\*)?\)$/, '')))
    .filter(({ length }) => length >= SHORTEST_REUSED_SECRET);

const mapValues = (match: MatchSpec, change: (values: readonly string[]) => readonly string[]): MatchSpec =>
  Object.fromEntries(Object.entries(match).map(([key, values]) => [key, change(values)]));

/** A check's message, without the place in a policy that nobody has seen yet. */
const reasonIn = (message: string): string =>
  message.replace(/ in rules\[\d+\]\S*?(?=:? )|^the rule "[^"]*" /, '').replace(/^rules\[\d+\]\S*/, 'it');

/** What a rule's id says of it. People read the id in decisions, so it must not claim more than the rule covers. */
function wordsFor({ match, when }: DraftRule): readonly string[] {
  const { path, operation = [], tool } = match;
  const value = tool?.[0]?.replaceAll('_', ' ') ?? Object.values(match)[0]?.[0] ?? when ?? '';
  const words = value.toLowerCase().match(/\b[a-z]{1,14}\b/g);
  if (words) return words;
  if (path) return [...operation.slice(0, 1), path[0] === './**' ? 'workspace' : 'files'];
  return /^[*/]*$/.test(value) ? ['all'] : Object.keys(match).slice(0, 1);
}

interface Carried {
  readonly entry: Entry;
  rules: DraftRule[];
  readonly settings: string[];
  readonly differences: string[];
}

export class RuleDraft extends Reporter {
  readonly defaults: Partial<Record<DefaultKind, Verdict>> = {};
  /** The kinds of which the input allows some things and not all. */
  readonly allowedInPart = new Set<DefaultKind>();
  private readonly carried: Carried[] = [];
  private readonly ids = new Set<string>();
  private readonly rulesByMeaning = new Map<string, DraftRule>();

  constructor({ entries, secrets = [] }: Permissions) {
    // In a glob, a secret's own wildcards have been escaped.
    super([...new Set([...secrets, ...secretsAmong(entries)].flatMap((secret) => [secret, literalGlob(secret)]))]);
  }

  /** In the order of the input. */
  get rules(): DraftRule[] {
    return [...new Set(this.carried.toSorted((a, b) => a.entry.line - b.entry.line).flatMap(({ rules }) => rules))];
  }

  ruleOf(entry: Entry): DraftRule | undefined {
    return this.carried.find((each) => each.entry === entry)?.rules[0];
  }

  add(entry: Entry): void {
    const { verdict, targets, ignored, leftOut } = entry;
    if (ignored !== undefined) return this.noteOn('ignored', entry, `left out: ${ignored}`);
    if (!verdict || !targets) return this.leaveOut(entry, leftOut ?? '');

    const setsDefault = ({ isDefault, isWhole }: Target) => isDefault || (isWhole && verdict === 'allow');
    const written = targets.filter((target) => !setsDefault(target));
    // A wider rule is the safe way for a deny to lose a secret. For an allow there is none.
    const safe = written.map((target) => ({
      ...target,
      match: mapValues(target.match, (values) => values.map((value) => this.withoutSecrets(value, '*'))),
    }));
    const lostSecret = JSON.stringify(safe) !== JSON.stringify(written);
    if (lostSecret ? verdict === 'allow' : this.holdsSecret(entry.text))
      return this.leaveOut({ ...entry, text: '' }, 'it holds a secret');

    const message = this.messageOf(entry);
    const rules = safe.map(({ match, when }, index) => ({
      id: `trial-${index}`,
      match: mapValues(match, (values) => [...new Set(values)]),
      when,
      verdict,
      message,
    }));
    const compiled = compileLayer({ source: `ruleset: 2\n${policyText({ rules })}` }, 'org');
    if (!compiled.ok) return this.leaveOut(entry, reasonIn(compiled.errors[0]?.message ?? ''));

    const kinds = targets.filter(setsDefault).flatMap(({ kind }) => kind ?? []);
    for (const kind of kinds) this.defaults[kind] = verdict;
    for (const { kind } of written) if (kind && verdict === 'allow') this.allowedInPart.add(kind);
    this.carried.push({
      entry: lostSecret ? { ...entry, text: '' } : entry,
      rules: rules.map((rule) => this.named(rule)),
      settings: kinds.map((kind) => `defaults.${kind}: ${verdict}`),
      differences: [
        ...(entry.differences ?? []),
        ...(verdict === 'allow' ? safe.flatMap(({ match }) => unclearableIn(match) ?? []) : []),
        ...(lostSecret ? ['it held a secret, which became *'] : []),
        ...(message?.endsWith('…') && !entry.message?.endsWith('…') ? ['its message was shortened'] : []),
      ],
    });
  }

  /** A rule that no entry asked for. The caller says why it is there. */
  addImplied(id: string, match: MatchSpec): void {
    this.ids.add(id);
    const entry = { path: '', line: Infinity, text: '' };
    this.carried.push({ entry, rules: [{ id, match, verdict: 'allow' }], settings: [], differences: [] });
  }

  /** Takes out what would allow nothing, because a stricter rule covers it or nothing asks about it. */
  dropIneffectiveAllows(): void {
    const { rules, defaults } = this;
    const needed = new Set(this.carried.flatMap((each) => (each.entry.liftsDefault ? each.rules : [])));
    const reasons = new Map<DraftRule, string>();
    const deadValues = new Map<DraftRule, number[]>();
    for (const { path, message } of validateLayer({ source: policyText({ defaults, rules }) }, 'org').warnings) {
      const [, index, value] = /^rules\[(\d+)\](?:\.match\.command(?:\[(\d+)\])?)?$/.exec(path) ?? [];
      const rule = rules[Number(index)];
      if (rule?.verdict !== 'allow' || needed.has(rule) || !message.includes('has no effect')) continue;
      reasons.set(rule, reasonIn(message));
      deadValues.set(rule, [...(deadValues.get(rule) ?? []), Number(value ?? 0)]);
    }
    for (const [rule, dead] of deadValues) {
      const command = rule.match.command?.filter((_, at) => !dead.includes(at)) ?? [];
      rule.match = command.length > 0 ? { ...rule.match, command } : {};
    }
    for (const each of this.carried) {
      const isDead = (rule: DraftRule) => reasons.has(rule) && !rule.match.command;
      for (const rule of each.rules.filter((one) => reasons.has(one)))
        each.differences.push(`${isDead(rule) ? 'left out' : 'left out in part'}: ${reasons.get(rule)}`);
      each.rules = each.rules.filter((rule) => !isDead(rule));
    }
  }

  /** To be called once the rules are final. */
  reportCarried(): void {
    for (const { entry, rules, settings, differences } of this.carried.filter((each) => each.entry.path !== '')) {
      const became = [...rules.map(({ id }) => `the rule ${id}`), ...settings].join(', ');
      if (became) this.noteOn('mapped', entry, became + (entry.liftsDefault ? ', which lifts the default' : ''));
      if (differences.length > 0) this.noteOn('differs', entry, differences.join('; '));
    }
  }

  holdsSecret(text: string): boolean {
    return this.withoutSecrets(text, '*') !== text;
  }

  /** A text with a secret is not quoted at all, since a part of the secret might go unrecognised. */
  noteOn(kind: 'mapped' | 'differs' | 'ignored', entry: Place & { text: string }, message: string): void {
    const { path, line, text } = entry;
    this.note(kind, { path, line }, text === '' || this.holdsSecret(text) ? message : `${quote(text)}: ${message}`);
  }

  private leaveOut(entry: Entry, why: string): void {
    const loss = { allow: '', ask: ', so no rule asks about it', deny: ', so it is NOT DENIED' }[
      entry.verdict ?? 'allow'
    ];
    this.noteOn('differs', entry, `left out${loss}: ${why}`);
  }

  private messageOf({ message = '' }: Entry): string | undefined {
    const text = this.withoutSecrets(message, '****').replace(/\s+/g, ' ').trim();
    return text.length > MAX_MESSAGE_LENGTH
      ? `${text.slice(0, MAX_MESSAGE_LENGTH - 1).toWellFormed()}…`
      : text || undefined;
  }

  /** Entries that mean the same share one rule. */
  private named(rule: DraftRule): DraftRule {
    const meaning = JSON.stringify({ ...rule, id: undefined });
    const same = this.rulesByMeaning.get(meaning);
    if (same) return same;
    const stem = [rule.verdict, ...wordsFor(rule).slice(0, 3)].join('-');
    let id = stem;
    for (let count = 2; this.ids.has(id); count++) id = `${stem}-${count}`;
    this.ids.add(id);
    const named = { ...rule, id };
    this.rulesByMeaning.set(meaning, named);
    return named;
  }
}
