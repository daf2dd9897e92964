/** Compares two revisions of a layer, or a revision with a draft. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { NewDiff, PolicyDiff, StoredPolicy } from '#contract';
import type { PolicyDocument } from '#policy';
import { Database } from '#platform';
import { findDefaultRuleset, type Caller } from '#tenancy';
import { Compiler } from './compiler/compiler.js';
import { changedFiles, isSameText } from './differences.js';
import { refusalOf } from './drafts.js';
import { findRevision, latestRevision, originOf } from './repository.js';
import { Revisions } from './revisions.js';

const named = ({ revision, source, files }: StoredPolicy) => ({ name: `revision ${revision}`, source, files });

function differences(before: PolicyDocument, after: PolicyDocument): Pick<PolicyDiff, 'unchanged' | 'changed_files'> {
  const files = changedFiles(before, after);
  return { unchanged: files.length === 0 && isSameText(before.source, after.source), changed_files: files };
}

export class DiffPolicy extends Query<PolicyDiff> {
  constructor(
    readonly caller: Caller,
    readonly diff: NewDiff,
  ) {
    super();
  }
}

@QueryHandler(DiffPolicy)
export class DiffPolicyHandler implements IQueryHandler<DiffPolicy> {
  constructor(
    private readonly database: Database,
    private readonly revisions: Revisions,
    private readonly compiler: Compiler,
  ) {}

  async execute({ caller, diff }: DiffPolicy): Promise<PolicyDiff> {
    const { from, to, source, files, fleet: namedFleet, org_source: org } = diff;
    const { tenantId } = caller;
    const fleet = await this.revisions.layerMeant(caller, namedFleet, to || from);
    const origin = originOf(fleet);
    const defaultRuleset = await this.database.tenant(tenantId, findDefaultRuleset);

    if (source !== undefined) {
      const compiled = await this.compiler.run(tenantId, 'compile', origin, { source, files });
      if (!compiled.ok) throw refusalOf(compiled);
      const before = await this.revisions.read(caller, fleet, from);
      const draft = { name: 'draft', source, files };
      const floor = org === undefined || fleet === null ? await this.floorOf(tenantId, fleet) : { source: org };
      const comparison = await this.compiler.run(tenantId, 'compare', origin, named(before), draft, {
        ...floor,
        defaultRuleset,
      });
      return { from: before.revision, to: null, ...differences(before, draft), ...comparison };
    }

    const after = await this.revisions.read(caller, fleet, to);
    const previous = from ?? (await this.database.tenant(tenantId, (db) => latestRevision(db, fleet, after.revision)));
    const before = await this.revisions.read(caller, fleet, previous);
    // What one revision changed is judged by the floor that it was published on.
    const floor = await this.floorOf(tenantId, fleet, from === undefined ? after.revision : undefined);
    return {
      from: before.revision,
      to: after.revision,
      ...differences(before, after),
      ...(await this.compiler.run(tenantId, 'compare', origin, named(before), named(after), {
        ...floor,
        defaultRuleset,
      })),
    };
  }

  private async floorOf(tenantId: string, fleet: string | null, before?: number): Promise<{ source: string }> {
    if (fleet === null) return { source: '' };
    return this.database.tenant(tenantId, async (db) => {
      const revision = await latestRevision(db, null, before);
      return { source: revision === 0 ? '' : (await findRevision(db, revision)).document.source };
    });
  }
}
