/** Everything that is checked of a draft before it may be published. Nothing here changes anything. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Evidence } from '#contract';
import { formatProblem, type CompiledLayer, type PolicyDocument, type Problem } from '#policy';
import { Settings } from '#settings';
import { Database, type Db } from '#platform';
import { findFleets, type Caller } from '#tenancy';
import { Compiler, type Compiled, type Refused } from './compiler/compiler.js';
import { Layers } from './layers.js';
import { findLayerHeads, originOf, requireLayer } from './repository.js';
import type { PolicyState } from './revising.js';

type Validated = (Compiled & { readonly evidence: Evidence }) | Refused;

export const readState = async (db: Db): Promise<PolicyState> => ({
  heads: await findLayerHeads(db),
  fleets: (await findFleets(db, null)).map(({ name }) => name),
});

export function refusalOf({ errors, warnings }: Refused): Refusal {
  const [first, ...others] = errors.map((error) => formatProblem(error, 'policy'));
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return new Refusal('unprocessable', `The policy is refused, and nothing has changed. ${first}${more}`, {
    errors,
    warnings,
  });
}

@Injectable()
export class Drafts {
  constructor(
    private readonly database: Database,
    private readonly compiler: Compiler,
    private readonly layers: Layers,
    private readonly settings: Settings,
  ) {}

  /** Refuses a caller who may not act on the layer. */
  state(caller: Caller, fleet: string | null): Promise<PolicyState> {
    return this.database.tenant(caller.tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      return readState(db);
    });
  }

  compile({ tenantId }: Caller, fleet: string | null, { source, files }: PolicyDocument): Promise<Compiled | Refused> {
    return this.compiler.compile(tenantId, originOf(fleet), { source, files });
  }

  async validate(
    { tenantId }: Caller,
    fleet: string | null,
    compiled: Compiled | Refused,
    state: PolicyState,
    isRollback = false,
  ): Promise<Validated> {
    if (!compiled.ok) return compiled;
    const tenantLayers = await this.layers.around(tenantId, state.heads, fleet, state.fleets);
    const validation = await this.compiler.validate(tenantId, compiled, tenantLayers, { now: Date.now(), isRollback });
    const errors = [...this.missingModel(compiled.layer), ...(validation.ok ? [] : validation.errors)];
    return validation.ok && errors.length === 0
      ? { ...compiled, ...validation }
      : { ok: false, errors, warnings: validation.warnings };
  }

  async check(caller: Caller, fleet: string | null, document: PolicyDocument): Promise<Validated> {
    const state = await this.state(caller, fleet);
    return this.validate(caller, fleet, await this.compile(caller, fleet, document), state);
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
