/** Enforcing a monitored rule, or a whole layer, in one step. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type NewEnforcement, type Publication } from '#contract';
import { layerMonitoring, maskText, ruleId } from '#engine';
import { withEnforced } from '#policy';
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

function enforced(source: string, fleet: string | null, rule: string | undefined): string {
  const edited = withEnforced(source, rule);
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
    const isIdle = rule === undefined && (await this.monitoringLayer(caller, fleet)) === undefined;
    const published = await this.edits.edit(caller, fleet, { comment }, (source) => {
      if (isIdle && source === '') throw new Refusal('conflict', 'This layer is empty, and is enforced already.');
      return isIdle ? source : enforced(source, fleet, rule);
    });

    // A rule's own mode counts for nothing under `enforcement: monitor`, and whoever enforced it must not think otherwise.
    const layer = await this.monitoringLayer(caller, fleet);
    if (layer === undefined) return published;
    const message = `${subject} is still only monitored, because the layer ${layer} has "enforcement: monitor"; enforce the whole layer too`;
    return { ...published, warnings: [...published.warnings, { path: '', line: 1, message }] };
  }

  private async monitoringLayer({ tenantId }: Caller, fleet: string | null): Promise<string | undefined> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    return layerMonitoring((await this.policies.of(tenantId, fleet, epoch)).spec, originOf(fleet));
  }
}
