/** Validates a publication: the new layer among the others, for every fleet that it affects. */
import type { Evidence, Labels } from '#contract';
import { preparationSteps, runToEnd, type Policy } from '#engine';
import { deadEntries } from '../checks/dead-entries.js';
import { ineffectiveEntries } from '../checks/ineffective-entries.js';
import { doubtfulRules } from '../checks/rules.js';
import { shadowedByOrg } from '../checks/shadows.js';
import { switchedOffByOrg } from '../checks/warnings.js';
import { compileLayer, presentable, type Compilation } from '../compile.js';
import { nearest } from '../document/nearest.js';
import type { PolicyDocument } from '../files.js';
import type { CompiledLayer, Origin } from '../layer.js';
import { effectivePolicy } from '../layering/effective.js';
import { settings } from '../layering/keys.js';
import { MergedLayers } from '../layering/merged-layers.js';
import { problemAt, quote, wholeDocument, type Problem } from '../problem.js';
import { sourceEvidence } from './evidence.js';
import { runTest, type TestSetting } from './tests.js';

/** The tenant's layers as they stand. Every fleet is listed, also one that has no layer. */
export interface TenantLayers {
  readonly org?: CompiledLayer;
  readonly fleets: ReadonlyMap<string, CompiledLayer | undefined>;
}

/** What else a validation depends on. */
export interface ValidationTerms {
  /** Milliseconds since 1970: the time of a test that names none. */
  readonly now?: number;
  /** By fleet. */
  readonly labels?: ReadonlyMap<string, Labels | undefined>;
  /** A test for one of these is only warned of, or no revision that has it could be restored. */
  readonly closedFleets?: readonly string[];
  /** It has been in force before, so an entry that can never match is only warned of. */
  readonly isRollback?: boolean;
  /** The ruleset where no layer names one. */
  readonly defaultRuleset?: number;
}

export type Validation =
  | { readonly ok: true; readonly layer: CompiledLayer; readonly evidence: Evidence; readonly warnings: Problem[] }
  | { readonly ok: false; readonly errors: Problem[]; readonly warnings: Problem[] };

const fleetOf = (origin: Origin): string | undefined => (origin === 'org' ? undefined : origin.slice('fleet:'.length));

/** Without `tenantLayers`, the document is tried as an organisation's only layer. */
export function validateLayer(
  document: PolicyDocument,
  origin: Origin,
  tenantLayers?: TenantLayers,
  terms?: ValidationTerms,
): Validation {
  return runToEnd(validationSteps(compileLayer(document, origin), tenantLayers, terms));
}

/** Yields after each pattern, test and probe, so that a server can answer other requests in between. */
export function* validationSteps(
  compiled: Compilation,
  tenantLayers?: TenantLayers,
  { now, labels, closedFleets = [], isRollback, defaultRuleset }: ValidationTerms = {},
): Generator<void, Validation> {
  if (!compiled.ok) return compiled;
  const { layer } = compiled;
  const name = fleetOf(layer.origin);
  const org = name === undefined ? layer : tenantLayers?.org;
  const known = tenantLayers?.fleets ?? new Map([['default', undefined]]);
  const affected = name === undefined ? known : new Map([[name, layer]]);

  const ownFleet = name === undefined ? undefined : layer;
  const own = effectivePolicy(org, ownFleet, defaultRuleset);
  // Only a `ruleset: 2` that is written refuses these, so a document that one tenant may publish, a newer one may too.
  // The layer alone could not tell that the organisation's has it, and has only warned of them.
  const isStrict = new MergedLayers(org, ownFleet).setting(settings.ruleset).value === 2;
  const dead = isStrict && !isRollback ? deadEntries(layer.written) : [];
  const errors = [...own.overruled, ...dead];
  const refused = new Set(dead.map(({ path }) => path));
  const warnings = [
    ...compiled.warnings.filter(({ path }) => !refused.has(path)),
    ...doubtfulRules(layer.written, own.spec, now),
  ];
  if (org && org !== layer) warnings.push(...shadowedByOrg(org, layer), ...switchedOffByOrg(org, layer));
  const testedFleets = (layer.written.tests ?? []).flatMap(({ fleet }) => fleet ?? []);
  for (const fleet of testedFleets.filter(({ value }) => !affected.has(value))) {
    if (closedFleets.includes(fleet.value))
      warnings.push(problemAt(fleet, `the fleet ${quote(fleet.value)} is closed, so its test is skipped`));
    else (tenantLayers ? errors : warnings).push(problemAt(fleet, cannotRun(fleet.value, [...affected.keys()])));
  }

  const ownPolicy = yield* preparationSteps(own.spec);
  const warnedOf = new Set(warnings.map(({ path }) => path));
  const { ineffective, firstUnchecked } = yield* ineffectiveEntries(ownPolicy, layer);
  if (firstUnchecked)
    warnings.push(
      problemAt(
        firstUnchecked,
        'the lists are too long to check whether a rule overrides this entry or the later ones',
      ),
    );
  for (const entry of ineffective) {
    if (!warnedOf.has(entry.path)) warnings.push(problemAt(entry, `${quote(entry.value)} has no effect: ${entry.why}`));
  }

  const tests = new TestRun(layer);
  for (const [fleet, fleetLayer] of affected) {
    const other = fleetLayer && fleetLayer !== layer ? effectivePolicy(org, fleetLayer, defaultRuleset) : undefined;
    const policy = other ? yield* preparationSteps(other.spec) : ownPolicy;
    yield* tests.run({ fleet, labels: labels?.get(fleet), now }, policy, [org, fleetLayer]);
    for (const { value, line, why } of other && fleetLayer
      ? (yield* ineffectiveEntries(policy, fleetLayer)).ineffective
      : []) {
      const message = `${quote(value)} (line ${line}) of the fleet ${quote(fleet)} has no effect: ${why}`;
      warnings.push(problemAt(wholeDocument, message));
    }
    for (const { path, line } of other?.overruled ?? []) {
      const message = `${path} (line ${line}) of the fleet ${quote(fleet)} is looser than this policy, and is overruled`;
      warnings.push(problemAt(wholeDocument, message));
    }
  }
  errors.push(...tests.failures());

  if (errors.length > 0) return { ok: false, errors: presentable(errors), warnings: presentable(warnings) };
  const evidence = { sources: yield* sourceEvidence(ownPolicy, layer), tests: tests.passed };
  return { ok: true, layer, evidence, warnings: presentable(warnings) };
}

function cannotRun(fleet: string, fleets: readonly string[]): string {
  const likely = nearest(fleet, fleets);
  const remedy = likely ? `did you mean "${likely}"?` : 'it runs only where this policy applies to that fleet';
  return `the test for the fleet ${quote(fleet)} cannot run here; ${remedy}`;
}

class TestRun {
  readonly passed: Evidence['tests'] = [];
  /** One entry for each way in which a test failed, however many fleets it failed for. */
  private readonly failed = new Map<string, { problem: Problem; fleets: string[] }>();

  constructor(private readonly draft: CompiledLayer) {}

  *run(setting: TestSetting, policy: Policy, layers: readonly (CompiledLayer | undefined)[]): Generator<void> {
    const { fleet } = setting;
    let passed = 0;
    for (const layer of layers) {
      for (const test of layer?.written.tests ?? []) {
        if (test.fleet && test.fleet.value !== fleet) continue;
        const failure = runTest(policy, test, setting);
        yield;
        if (failure === undefined) passed++;
        else
          this.fail(problemAt({ ...test.at, file: layer === this.draft ? undefined : layer?.origin }, failure), fleet);
      }
    }
    this.passed.push({ fleet, passed });
  }

  failures(): Problem[] {
    return [...this.failed.values()].map(({ problem, fleets }) => {
      const where = `the fleet${fleets.length === 1 ? '' : 's'} ${fleets.join(', ')}`;
      const test = problem.file ? `that test in the policy of ${problem.file}` : 'the test';
      return { ...problem, message: `${problem.message} for ${where}; change the rules, or ${test}` };
    });
  }

  private fail(problem: Problem, fleet: string): void {
    const key = JSON.stringify(problem);
    const failure = this.failed.get(key) ?? { problem, fleets: [] };
    failure.fleets.push(fleet);
    this.failed.set(key, failure);
  }
}
