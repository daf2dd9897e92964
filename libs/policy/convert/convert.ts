/** Rewrites a policy's lists as `rules` and `defaults`, wherever that changes no verdict. */
import { claimedKey, decide, preparePolicy, type Policy } from '#engine';
import { compileLayer, presentable } from '../compile.js';
import type { WrittenTest } from '../document/schema.js';
import type { PolicyDocument } from '../files.js';
import { loadLayer, type CompiledLayer, type Origin } from '../layer.js';
import { effectivePolicy } from '../layering/effective.js';
import { problemAt, wholeDocument, type Problem } from '../problem.js';
import { normaliseText } from '../text.js';
import { requestOf, runTest, type TestSetting } from '../validation/tests.js';
import { PolicyEditor, splitOff, type Taken } from './editor.js';
import { differenceOf, findingIn, listConversions, type Layers, type ListConversion } from './lists.js';

export interface ConversionTerms {
  readonly origin: Origin;
  /** For a fleet's layer: the organisation's, if it is known. */
  readonly org?: CompiledLayer;
  /** Convert a list even where that may change a verdict. */
  readonly all?: boolean;
  /** Milliseconds since 1970: the time of a test that names none. */
  readonly now?: number;
  /** The ruleset where no layer names one. */
  readonly defaultRuleset?: number;
}

/** Lines are those of the policy that was given. */
interface ConversionReport {
  readonly converted: Problem[];
  readonly kept: Problem[];
  /** What may now behave differently. */
  readonly differs: Problem[];
}

export type Conversion =
  | { readonly ok: true; readonly source: string; readonly report: ConversionReport }
  | { readonly ok: false; readonly errors: Problem[] };

const TIED = 'a YAML anchor, alias or merge ties it to another place; write it out first';

export function convertPolicy(document: PolicyDocument, terms: ConversionTerms): Conversion {
  const compiled = compileLayer(document, terms.origin);
  if (!compiled.ok) return compiled;
  const converter = new Converter(document, compiled.layer, terms);
  const { report } = converter;
  converter.convertDefault();
  for (const conversion of listConversions) converter.convertList(conversion);
  if (report.converted.length === 0) return { ok: true, source: document.source, report };

  converter.updateTests();
  const source = converter.editor.toString();
  const result = compileLayer({ ...document, source }, terms.origin);
  if (result.ok) return { ok: true, source, report };
  const message = `as rules it would be refused: ${result.errors[0]?.message}`;
  return { ok: false, errors: presentable([problemAt(wholeDocument, message)]) };
}

class Converter {
  readonly report: ConversionReport = { converted: [], kept: [], differs: [] };
  readonly editor: PolicyEditor;
  private readonly layers: Layers;
  private readonly ids: Set<string | undefined>;

  constructor(
    private readonly document: PolicyDocument,
    layer: CompiledLayer,
    private readonly terms: ConversionTerms,
  ) {
    this.editor = new PolicyEditor(normaliseText(document.source));
    this.layers = { layer, org: terms.org, spec: this.inForce(layer).spec };
    this.ids = new Set(layer.written.rules?.map(({ id }) => id?.value.toLowerCase()));
  }

  convertDefault(): void {
    const { editor, report } = this;
    const written = this.layers.layer.written.approvals?.default;
    if (!written) return;
    if (editor.isTied(written.path) || editor.isTied('defaults')) {
      report.kept.push(problemAt(written, `${written.path} is kept: ${TIED}`));
      return;
    }
    editor.setDefault('command', editor.take(written.path));
    report.converted.push(problemAt(written, `${written.path} became defaults.command`));
  }

  convertList(conversion: ListConversion): void {
    const { editor, report } = this;
    const { list, id, key, verdict } = conversion;
    const entries = list.in(this.layers.layer.written);
    if (!entries[0]) return;
    const place = { path: list.key, line: entries[0].line };
    const difference = differenceOf(conversion, this.layers);
    const obstacle = editor.holdsTies(list.key) || editor.isTied('rules') ? TIED : !this.terms.all && difference;
    if (obstacle) {
      report.kept.push(problemAt(place, `${list.key} is kept: ${obstacle}`));
      return;
    }

    const taken = editor.take(list.key);
    const findings = splitOff(taken.value, findingIn);
    const hasGlobs = findings.items.length < entries.length;
    if (!hasGlobs) findings.comment = taken.value.comment;
    const ids = [];
    if (hasGlobs) ids.push(this.addRule(id, key, taken, verdict));
    if (findings.items.length > 0) {
      const rest = { value: findings, comment: hasGlobs ? undefined : taken.comment };
      ids.push(this.addRule('allowed-findings', 'finding', rest, verdict));
    }
    report.converted.push(problemAt(place, `${list.key} became the rule ${ids.join(' and the rule ')}`));
    if (difference) report.differs.push(problemAt(place, `${list.key} may now give other verdicts: ${difference}`));
  }

  /** A decision now names the rule, where it named the list or the finding that was cleared. */
  updateTests(): void {
    const { editor, report, layers, terms } = this;
    const converted = this.inForce(loadLayer({ ...this.document, source: editor.toString() }, terms.origin));
    if (converted.overruled.length > this.inForce(layers.layer).overruled.length && terms.org)
      report.differs.push(problemAt(wholeDocument, "the organisation's policy will refuse one of the allow rules"));
    const { tests = [] } = layers.layer.written;
    if (tests.length === 0) return;

    const [before, after] = [preparePolicy(layers.spec), preparePolicy(converted.spec)];
    for (const [index, test] of tests.entries()) {
      const ownFleet = terms.origin === 'org' ? 'default' : terms.origin.slice('fleet:'.length);
      const setting = { fleet: test.fleet?.value ?? ownFleet, now: terms.now };
      const differs = (why: string) => report.differs.push(problemAt(test.at, why));
      if (runTest(before, test, setting) !== undefined) {
        if (test.rule) differs(`${test.at.path} does not pass with these layers alone, so its rule is left as it is`);
        continue;
      }
      let { rule } = test;
      const id = rule && decidingRule(after, test, setting);
      if (rule && id !== undefined && id !== rule.value && editor.setTestRule(index, id)) {
        report.converted.push(problemAt(rule, `${rule.path} became ${id}`));
        rule = { ...rule, value: id };
      }
      const failure = runTest(after, { ...test, rule }, setting);
      if (failure) differs(failure);
    }
  }

  private addRule(stem: string, key: string, values: Taken, verdict: string): string {
    let id = stem;
    for (let count = 2; this.ids.has(id); count++) id = `${stem}-${count}`;
    this.editor.addRule(id, key, values, verdict);
    return id;
  }

  private inForce(layer: CompiledLayer) {
    const { org, defaultRuleset } = this.terms;
    return layer.origin === 'org'
      ? effectivePolicy(layer, undefined, defaultRuleset)
      : effectivePolicy(org, layer, defaultRuleset);
  }
}

function decidingRule(policy: Policy, test: WrittenTest, { fleet, now }: TestSetting): string | undefined {
  const read = requestOf(test);
  if ('problem' in read) return undefined;
  const request = { ...read.request, fleet };
  const outcome = decide(policy, request, { key: claimedKey(request), now });
  return ((test.would && outcome.would) ?? outcome).rule?.id;
}
