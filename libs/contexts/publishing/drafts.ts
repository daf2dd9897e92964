/** Everything that is checked of drafts before they may be published. Nothing here changes anything. */
import { Injectable } from '@nestjs/common';
import { problemsOfLayers, Refusal, type Evidence, type NewLayers, type PolicyProblem } from '#contract';
import { formatProblem, type CompiledLayer, type PolicyDocument, type Problem } from '#policy';
import { Settings } from '#settings';
import { Database, type Db } from '#platform';
import { findFleets, type Caller } from '#tenancy';
import { Compiler, type Compiled } from './compiler/compiler.js';
import { Layers } from './layers.js';
import { findLayerHeads, originOf, requireLayer } from './repository.js';
import type { PolicyState } from './revising.js';

/** A document that is to replace a layer. A null fleet is the organisation's. */
export interface Draft extends PolicyDocument {
  readonly fleet: string | null;
}

export type CompiledDraft = Draft & Compiled;
export type ValidDraft = CompiledDraft & { readonly evidence: Evidence };

type Problems = Record<'errors' | 'warnings', PolicyProblem[]>;
type Checked<Passed> = { readonly ok: true; readonly drafts: Passed[] } | ({ readonly ok: false } & Problems);
type Faulty = Draft & { readonly ok: false; readonly errors: Problem[]; readonly warnings: Problem[] };

/** The organisation's first, so that each fleet's revision comes after the one that it was validated over. */
export const draftsOf = ({ layers }: NewLayers): Draft[] =>
  layers
    .map((layer) => ({ ...layer, fleet: layer.fleet ?? null }))
    .sort((one, other) => Number(other.fleet === null) - Number(one.fleet === null));

export async function readState(db: Db): Promise<PolicyState> {
  const heads = await findLayerHeads(db);
  const all = await findFleets(db, null, { closedToo: true });
  return {
    heads,
    fleets: new Map(all.filter(({ closed_at }) => !closed_at).map(({ name, labels }) => [name, labels])),
    closedFleets: all.filter(({ closed_at }) => closed_at).map(({ name }) => name),
  };
}

export function refusalOf({ errors, warnings }: Problems): Refusal {
  const [first, ...others] = errors.map((error) => formatProblem(error, error.layer ?? 'policy'));
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return new Refusal('unprocessable', `The policy is refused, and nothing has changed. ${first}${more}`, {
    errors,
    warnings,
  });
}

/** Each problem names its layer, unless there is only one. */
export function problemsIn(drafts: readonly (CompiledDraft | Faulty)[]): Problems {
  const all = drafts.map((draft) => ({
    layer: originOf(draft.fleet),
    errors: draft.ok ? [] : draft.errors,
    warnings: draft.warnings,
  }));
  const [only, second] = all;
  return only && !second ? { errors: only.errors, warnings: only.warnings } : problemsOfLayers(all);
}

function allOrNone<Passed extends CompiledDraft>(results: readonly (Passed | Faulty)[]): Checked<Passed> {
  const drafts = results.filter((result): result is Passed => result.ok);
  return drafts.length === results.length ? { ok: true, drafts } : { ok: false, ...problemsIn(results) };
}

@Injectable()
export class Drafts {
  constructor(
    private readonly database: Database,
    private readonly compiler: Compiler,
    private readonly layers: Layers,
    private readonly settings: Settings,
  ) {}

  /** Refuses a caller who may not act on one of the layers. */
  state(caller: Caller, drafts: readonly Draft[]): Promise<PolicyState> {
    return this.database.tenant(caller.tenantId, async (db) => {
      for (const { fleet } of drafts) await requireLayer(db, caller, fleet, { closedToo: false });
      return readState(db);
    });
  }

  async compile({ tenantId }: Caller, drafts: readonly Draft[]): Promise<Checked<CompiledDraft>> {
    const results: (CompiledDraft | Faulty)[] = [];
    for (const { fleet, source, files } of drafts) {
      const compiled = await this.compiler.compile(tenantId, originOf(fleet), { source, files });
      results.push({ fleet, source, files, ...compiled });
    }
    return allOrNone<CompiledDraft>(results);
  }

  /** Each draft among the other drafts, and the published layers that none of them replaces. */
  async validate(
    { tenantId }: Caller,
    compiled: Checked<CompiledDraft>,
    state: PolicyState,
    isRollback = false,
  ): Promise<Checked<ValidDraft>> {
    if (!compiled.ok) return compiled;
    const coming = compiled.drafts.map(({ layer }) => layer);
    const { heads, fleets, closedFleets } = state;
    const terms = { now: Date.now(), labels: fleets, closedFleets, isRollback, defaultRuleset: heads.defaultRuleset };
    const results: (ValidDraft | Faulty)[] = [];
    for (const draft of compiled.drafts) {
      const tenantLayers = await this.layers.around(tenantId, state, draft.fleet, coming);
      const validation = await this.compiler.validate(tenantId, draft, tenantLayers, terms);
      const errors = [...this.missingModel(draft.layer), ...(validation.ok ? [] : validation.errors)];
      results.push(
        validation.ok && errors.length === 0
          ? { ...draft, ...validation }
          : { ...draft, ok: false, errors, warnings: validation.warnings },
      );
    }
    return allOrNone<ValidDraft>(results);
  }

  async check(caller: Caller, drafts: readonly Draft[]): Promise<Checked<ValidDraft>> {
    const state = await this.state(caller, drafts);
    return this.validate(caller, await this.compile(caller, drafts), state);
  }

  private missingModel({ written }: CompiledLayer): Problem[] {
    const mode = written.approvals?.mode;
    if (mode?.value !== 'smart' || this.settings.model) return [];
    const remedy = 'write manual, or have the operator set GATEHOUSE_MODEL_URL and GATEHOUSE_MODEL_NAME';
    return [
      { path: mode.path, line: mode.line, message: `smart mode needs a model, and this server has none; ${remedy}` },
    ];
  }
}
