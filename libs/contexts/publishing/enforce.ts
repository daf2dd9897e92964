/** Enforcing a monitored rule, or a whole layer, in one step. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type NewEnforcement, type PolicyProblem, type Publication } from '#contract';
import { ruleId } from '#engine';
import { withEnforced } from '#policy';
import { Database, readHead } from '#platform';
import type { Caller } from '#tenancy';
import { ActivePolicies } from './active-policies.js';
import { layerMonitoring } from './layer-monitoring.js';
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

function enforced(source: string, rule: string | undefined): string {
  const edited = withEnforced(source, rule);
  if ('source' in edited) return edited.source;
  if (edited.refused === 'unknown')
    throw new Refusal('not-found', "rule: this layer has no such rule. For one of a fleet's, name the fleet.");
  throw new Refusal(
    'conflict',
    'Its mode is shared through an anchor, so it cannot be changed alone. Edit it by hand.',
  );
}

@CommandHandler(EnforcePolicy)
export class EnforcePolicyHandler implements ICommandHandler<EnforcePolicy> {
  constructor(
    private readonly edits: LayerEdits,
    private readonly policies: ActivePolicies,
    private readonly database: Database,
  ) {}

  async execute({ caller, enforcement }: EnforcePolicy): Promise<Publication> {
    const { rule } = enforcement;
    const fleet = enforcement.fleet ?? caller.fleet;
    const subject = rule === undefined ? 'the whole policy' : ruleId(rule.replace(/^rule\./, ''));
    const comment = enforcement.comment ?? `Enforce ${subject}`;
    const published = await this.edits.edit(caller, fleet, { comment }, (source) => enforced(source, rule));
    const warnings = [...published.warnings, ...(await this.stillMonitored(caller, fleet, subject))];
    return { ...published, warnings };
  }

  /** A rule's own mode counts for nothing under `enforcement: monitor`, and whoever enforced it must not think otherwise. */
  private async stillMonitored({ tenantId }: Caller, fleet: string | null, subject: string): Promise<PolicyProblem[]> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    const layer = layerMonitoring((await this.policies.of(tenantId, fleet, epoch)).spec, originOf(fleet));
    if (layer === undefined) return [];
    const message = `${subject} is still only monitored, because the layer ${layer} has "enforcement: monitor"; enforce the whole layer too`;
    return [{ path: '', line: 1, message }];
  }
}
