/** The dry run of a publication, of one layer or of several. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { LayersValidation, NewLayers, PolicyDraft, Validation } from '#contract';
import type { Caller } from '#tenancy';
import { Drafts, draftsOf, problemsIn, type Draft } from './drafts.js';

async function validate(drafts: Drafts, caller: Caller, wanted: readonly Draft[]): Promise<LayersValidation> {
  const checked = await drafts.check(caller, wanted);
  if (!checked.ok) return { valid: false, errors: checked.errors, warnings: checked.warnings, layers: [] };
  const layers = checked.drafts.map(({ fleet, evidence }) => ({ fleet, evidence }));
  return { valid: true, ...problemsIn(checked.drafts), layers };
}

export class ValidatePolicy extends Query<Validation> {
  constructor(
    readonly caller: Caller,
    readonly draft: PolicyDraft,
  ) {
    super();
  }
}

@QueryHandler(ValidatePolicy)
export class ValidatePolicyHandler implements IQueryHandler<ValidatePolicy> {
  constructor(private readonly drafts: Drafts) {}

  async execute({ caller, draft }: ValidatePolicy): Promise<Validation> {
    const { layers, ...found } = await validate(this.drafts, caller, [
      { ...draft, fleet: draft.fleet ?? caller.fleet },
    ]);
    return { ...found, evidence: layers[0]?.evidence };
  }
}

export class ValidateLayers extends Query<LayersValidation> {
  constructor(
    readonly caller: Caller,
    readonly change: NewLayers,
  ) {
    super();
  }
}

@QueryHandler(ValidateLayers)
export class ValidateLayersHandler implements IQueryHandler<ValidateLayers> {
  constructor(private readonly drafts: Drafts) {}

  execute({ caller, change }: ValidateLayers): Promise<LayersValidation> {
    return validate(this.drafts, caller, draftsOf(change));
  }
}
