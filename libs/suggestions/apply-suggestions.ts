/** Applying suggestions: an ordinary revision of each layer that they belong in. */
import { Command, CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type AppliedSuggestions } from '#contract';
import { ActivePolicies, AddToAllowlist } from '#publishing';
import { Database, readHead } from '#store';
import type { Caller } from '#tenancy';
import { noSuchSuggestion } from './dismiss-suggestions.js';
import { Findings } from './findings.js';
import type { Stored } from './repository.js';

export class ApplySuggestions extends Command<AppliedSuggestions> {
  constructor(
    readonly caller: Caller,
    readonly ids: readonly string[],
  ) {
    super();
  }
}

@CommandHandler(ApplySuggestions)
export class ApplySuggestionsHandler implements ICommandHandler<ApplySuggestions> {
  constructor(
    private readonly findings: Findings,
    private readonly commands: CommandBus,
    private readonly policies: ActivePolicies,
    private readonly database: Database,
  ) {}

  async execute({ caller, ids }: ApplySuggestions): Promise<AppliedSuggestions> {
    const chosen = await this.choose(caller, ids);
    const result: AppliedSuggestions = { revision: 0, applied: [], allowlist_size: 0 };
    for (const fleet of new Set(chosen.map((each) => each.fleet))) {
      const own = chosen.filter((each) => each.fleet === fleet);
      const [patterns, suggestions] = [own.map(({ pattern }) => pattern), own.map(({ id }) => id)];
      const { revision } = await this.commands.execute(new AddToAllowlist(caller, fleet, patterns, { suggestions }));
      result.revision = revision;
      result.applied.push(...own.map(({ id, pattern }) => ({ id, pattern, fleet, revision })));
      result.allowlist_size += await this.allowlistSize(caller.tenantId, fleet);
    }
    return result;
  }

  /** Refuses them all unless every one still holds. */
  private async choose({ tenantId, fleet }: Caller, ids: readonly string[]): Promise<Stored[]> {
    const { basis, suggestions } = await this.findings.read(tenantId, fleet);
    const chosen = [...new Set(ids)].map((id) => {
      const found = suggestions.find((each) => each.id === id);
      if (!found) throw noSuchSuggestion(id);
      return found;
    });
    const holding = await this.findings.stillHolding(basis, chosen);
    const stale = chosen.find((each) => !holding.includes(each));
    if (!stale) return chosen;
    throw new Refusal(
      'conflict',
      `The suggestion "${stale.pattern}" no longer holds: the policy now settles its commands, or a person has denied one. Nothing was applied; list the suggestions again.`,
      { id: stale.id },
    );
  }

  private async allowlistSize(tenantId: string, fleet: string | null): Promise<number> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    const { spec } = await this.policies.of(tenantId, fleet, epoch);
    return spec.approvals.allowlist.filter(({ source }) => fleet === null || source !== 'org').length;
  }
}
