/** The compiler's work, as plain data in and out, so that it can be done on either side of a thread. */
import type { Evidence, PolicyComparison } from '#contract';
import { efforts, runToEnd, within } from '#engine';
import {
  compareVersions,
  compileLayer,
  noEffectReasonSteps,
  loadLayer,
  readLayer,
  validationSteps,
  type NoEffectReasons,
  type Origin,
  type PolicyDocument,
  type Problem,
  type ValidationTerms,
} from '#policy';
import { pack, unpackAtOnce, unpackTenantLayers, type PackedTenantLayers } from './packing.js';

interface NamedDocument extends PolicyDocument {
  readonly name: string;
}

/** What two versions of a layer stand on: the organisation's text, without its files, which do not bear on a fleet's changes. */
export interface Floor {
  readonly source: string;
  readonly defaultRuleset?: number;
}

/** What a validation found. */
export type Findings =
  | { readonly ok: true; readonly evidence: Evidence; readonly warnings: Problem[] }
  | { readonly ok: false; readonly errors: Problem[]; readonly warnings: Problem[] };

export const tasks = {
  compile(origin: Origin, document: PolicyDocument) {
    const compiled = compileLayer(document, origin);
    return compiled.ok ? { ok: compiled.ok, packed: pack(compiled.layer), warnings: compiled.warnings } : compiled;
  },

  load: (origin: Origin, document: PolicyDocument): string => pack(loadLayer(document, origin)),

  /** Undefined if it is too costly even for a thread. The layer is not sent back. */
  validate(
    packed: string,
    warnings: Problem[],
    tenantLayers: PackedTenantLayers,
    terms?: ValidationTerms,
  ): Findings | undefined {
    const steps = validationSteps(
      { ok: true, layer: unpackAtOnce(packed), warnings },
      unpackTenantLayers(tenantLayers),
      terms,
    );
    const found = within(efforts.utmost, () => runToEnd(steps));
    return found?.ok ? { ok: true, evidence: found.evidence, warnings: found.warnings } : found;
  },

  noEffectReasons: (...args: Parameters<typeof noEffectReasonSteps>): NoEffectReasons =>
    runToEnd(noEffectReasonSteps(...args)),

  compare(origin: Origin, before: NamedDocument, after: NamedDocument, floor: Floor): PolicyComparison {
    const version = (document: NamedDocument) => ({ ...document, layer: loadLayer(document, origin) });
    return compareVersions(version(before), version(after), readLayer(floor, 'org').layer, floor.defaultRuleset);
  },
};

export type TaskName = keyof typeof tasks;

export interface Task {
  readonly name: TaskName;
  readonly args: readonly unknown[];
}

export const perform = ({ name, args }: Task): unknown => Reflect.apply(tasks[name], undefined, args);
