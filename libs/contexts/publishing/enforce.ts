/** Enforcing a monitored rule, a whole layer or a ruleset, in one step. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type NewEnforcement, type Publication } from '#contract';
import { layerMonitoring, maskText, ruleId, type PolicySpec } from '#engine';
import { withEnforced, withRuleset } from '#policy';
import { Database, readHead } from '#platform';
import type { Caller } from '#tenancy';
import { ActivePolicies } from './active-policies.js';
import { LayerEdits } from './layer-edits.js';
import { originOf } from './repository.js';

export class EnforcePolicy extends Command<Publication> {
  constructor(
    readonly caller: Caller,
    readonly enforcement: NewEnforcement,
  ) {
    super();
  }
}

function enforced(source: string, fleet: string | null, { rule, ruleset }: NewEnforcement): string {
  const edited = ruleset ? withRuleset(source, ruleset) : withEnforced(source, rule);
  if ('source' in edited) return edited.source;
  if (edited.refused === 'unknown') {
    const layer = fleet === null ? "The organisation's layer" : `The layer of the fleet ${fleet}`;
    throw new Refusal(
      'not-found',
      `${layer} has no rule "${maskText(rule ?? '')}". Check its id, and which layer it is in.`,
    );
  }
  throw new Refusal(
    'conflict',
    `Its ${ruleset ? 'ruleset' : 'mode'} is shared through an anchor, so it cannot be changed alone. Edit it by hand.`,
  );
}

function subjectOf({ rule, ruleset }: NewEnforcement): string {
  if (rule !== undefined) return ruleId(rule.replace(/^rule\./, ''));
  return ruleset ? `ruleset ${ruleset}` : 'the whole policy';
}

/** A rule's mode is in the layer's own text. The other two may come from the organisation, or from the default. */
function isInForce(spec: PolicySpec, fleet: string | null, { rule, ruleset }: NewEnforcement): boolean {
  if (ruleset) return (spec.ruleset ?? 1) >= ruleset;
  return rule === undefined && layerMonitoring(spec, originOf(fleet)) === undefined;
}

/** What is still not in force afterwards. Whoever enforced it must not think otherwise. */
function caveats(spec: PolicySpec, fleet: string | null, enforcement: NewEnforcement): string[] {
  const layer = layerMonitoring(spec, originOf(fleet));
  return [
    layer &&
      `${subjectOf(enforcement)} is still only monitored, because the layer ${layer} has "enforcement: monitor"; enforce the whole layer too`,
    enforcement.ruleset &&
      !spec.clearsOwnWork &&
      "an agent's own work still needs approval, because the organisation is on ruleset 1; switch its layer too",
  ].filter((message) => typeof message === 'string');
}

@CommandHandler(EnforcePolicy)
export class EnforcePolicyHandler implements ICommandHandler<EnforcePolicy> {
  constructor(
    private readonly edits: LayerEdits,
    private readonly policies: ActivePolicies,
    private readonly database: Database,
  ) {}

  async execute({ caller, enforcement }: EnforcePolicy): Promise<Publication> {
    if (enforcement.rule !== undefined && enforcement.ruleset)
      throw new Refusal('invalid', 'Give either `rule` or `ruleset`, not both.');
    const fleet = enforcement.fleet ?? caller.fleet;
    const comment = enforcement.comment ?? `Enforce ${subjectOf(enforcement)}`;
    const isIdle = isInForce(await this.specOf(caller, fleet), fleet, enforcement);
    const already = enforcement.ruleset ? `is on ruleset ${enforcement.ruleset}` : 'is enforced';
    const published = await this.edits.edit(caller, fleet, { comment }, (source) => {
      if (isIdle && source === '') throw new Refusal('conflict', `This layer is empty, and ${already} already.`);
      return isIdle ? source : enforced(source, fleet, enforcement);
    });
    const messages = caveats(await this.specOf(caller, fleet), fleet, enforcement);
    const warnings = messages.map((message) => ({ path: '', line: 1, message }));
    return { ...published, warnings: [...published.warnings, ...warnings] };
  }

  private async specOf({ tenantId }: Caller, fleet: string | null): Promise<PolicySpec> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    return (await this.policies.of(tenantId, fleet, epoch)).spec;
  }
}
