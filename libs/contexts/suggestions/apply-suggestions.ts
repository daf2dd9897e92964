/** Applying suggestions: an ordinary revision of each layer that they belong in. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type AppliedSuggestions } from '#contract';
import { ActivePolicies, LayerEdits, findRevisionApplying } from '#publishing';
import { Database, readHead, Vault } from '#platform';
import type { Caller } from '#tenancy';
import { noSuchSuggestion } from './dismiss-suggestions.js';
import { StoredSuggestions } from './stored-suggestions.js';
import { suggestionId, type Stored } from './repository.js';
import { isSafe, whyUnsafe } from './safety/safety.js';

type Applied = AppliedSuggestions['applied'][number];

export class ApplySuggestions extends Command<AppliedSuggestions> {
  constructor(
    readonly caller: Caller,
    readonly ids: readonly string[],
  ) {
    super();
  }
}

function refusalOf(id: string, stale: Stored | undefined): Refusal {
  if (!stale) return noSuchSuggestion(id);
  const message = isSafe(stale.pattern)
    ? `The suggestion "${stale.pattern}" no longer holds: the policy now settles its commands, or a person has denied one. Nothing was applied; list the suggestions again.`
    : whyUnsafe(stale.pattern);
  return new Refusal('conflict', message, { id });
}

@CommandHandler(ApplySuggestions)
export class ApplySuggestionsHandler implements ICommandHandler<ApplySuggestions> {
  constructor(
    private readonly stored: StoredSuggestions,
    private readonly edits: LayerEdits,
    private readonly policies: ActivePolicies,
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async execute({ caller, ids }: ApplySuggestions): Promise<AppliedSuggestions> {
    const { valid, applied } = await this.choose(caller, new Set(ids));
    for (const fleet of new Set(valid.map((each) => each.fleet))) {
      const own = valid.filter((each) => each.fleet === fleet);
      const [patterns, suggestions] = [own.map(({ pattern }) => pattern), own.map(({ id }) => id)];
      const { revision } = await this.edits.addToAllowlist(caller, fleet, patterns, suggestions);
      applied.push(...own.map(({ id, pattern }) => ({ id, pattern, fleet, revision })));
    }
    const layers = [...new Set(applied.map(({ fleet }) => fleet))];
    const allowlists = await Promise.all(layers.map((fleet) => this.allowlistOf(caller.tenantId, fleet)));
    const revision = Math.max(...applied.map((each) => each.revision));
    return { revision, applied, allowlist_size: allowlists.flat().length };
  }

  /** Refuses them all unless every one still holds, or has been applied already. */
  private async choose(caller: Caller, ids: ReadonlySet<string>): Promise<{ valid: Stored[]; applied: Applied[] }> {
    const { basis, suggestions } = await this.stored.read(caller.tenantId, caller.fleet);
    const stored = new Map(suggestions.map((each) => [each.id, each]));
    const valid = await this.stored.stillValid(
      basis,
      [...ids].flatMap((id) => stored.get(id) ?? []),
    );
    const applied = [];
    for (const id of ids) {
      if (valid.some((each) => each.id === id)) continue;
      const earlier = await this.findApplied(caller, id);
      if (!earlier) throw refusalOf(id, stored.get(id));
      applied.push(earlier);
    }
    return { valid, applied };
  }

  /** Only while its entry is in force. A later run has forgotten the suggestion, so the pattern is read from the layer. */
  private async findApplied({ tenantId, fleet: own }: Caller, id: string): Promise<Applied | undefined> {
    const publication = await this.database.tenant(tenantId, (db) => findRevisionApplying(db, id));
    if (!publication || (own !== null && own !== publication.fleet)) return undefined;
    const { fleet, revision } = publication;
    const allowlist = await this.allowlistOf(tenantId, fleet);
    const pattern = allowlist.find((each) => suggestionId(this.vault, tenantId, { pattern: each, fleet }) === id);
    return pattern === undefined ? undefined : { id, pattern, fleet, revision };
  }

  private async allowlistOf(tenantId: string, fleet: string | null): Promise<string[]> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    const { spec } = await this.policies.of(tenantId, fleet, epoch);
    return spec.approvals.allowlist
      .filter(({ source }) => fleet === null || source !== 'org')
      .map(({ value }) => value);
  }
}
