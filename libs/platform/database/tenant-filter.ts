/**
 * Makes every table in a built query name its tenant. Row-level security already confines the query, but Citus
 * sends it to one worker only if its text says which. Raw SQL says so itself, with `tenant_id = current_tenant()`.
 */
import {
  AliasNode,
  AndNode,
  ColumnNode,
  OnNode,
  OperationNodeTransformer,
  ParensNode,
  PrimitiveValueListNode,
  RawNode,
  sql,
  TableNode,
  ValueListNode,
  ValueNode,
  ValuesNode,
  WhereNode,
  type DeleteQueryNode,
  type InsertQueryNode,
  type JoinNode,
  type KyselyPlugin,
  type OperationNode,
  type RawBuilder,
  type SelectQueryNode,
  type UpdateQueryNode,
} from 'kysely';
import { z } from 'zod';

const placeholder = 'current_tenant()';

/** Kysely transforms a sub-query once on its own, and again as a part of the query around it. */
const filtered = new WeakSet<OperationNode>();

class Filter extends OperationNodeTransformer {
  /** `tenant` is SQL that stands to the right of `tenant_id =`. */
  constructor(private readonly tenant: string) {
    super();
  }

  override transformNode<Node extends OperationNode | undefined>(node: Node): Node {
    return node && filtered.has(node) ? node : super.transformNode(node);
  }

  protected override transformSelectQuery(node: SelectQueryNode): SelectQueryNode {
    return this.where(super.transformSelectQuery(node), node.from?.froms);
  }

  protected override transformUpdateQuery(node: UpdateQueryNode): UpdateQueryNode {
    return this.where(super.transformUpdateQuery(node), [node.table, ...(node.from?.froms ?? [])]);
  }

  protected override transformDeleteQuery(node: DeleteQueryNode): DeleteQueryNode {
    return this.where(super.transformDeleteQuery(node), [...node.from.froms, ...(node.using?.tables ?? [])]);
  }

  protected override transformJoin(node: JoinNode): JoinNode {
    const join = super.transformJoin(node);
    const on = this.conditions([join.table], join.on?.on);
    return on ? { ...join, on: OnNode.create(on) } : join;
  }

  protected override transformInsertQuery(node: InsertQueryNode): InsertQueryNode {
    const insert = super.transformInsertQuery(node);
    const { columns = [], values } = insert;
    if (!values || !ValuesNode.is(values) || columns.some(({ column }) => column.name === 'tenant_id')) return insert;
    const tenant = RawNode.createWithSql(this.tenant);
    const rows = values.values.map((row) =>
      ValueListNode.create([
        tenant,
        ...(PrimitiveValueListNode.is(row) ? row.values.map(ValueNode.create) : row.values),
      ]),
    );
    return { ...insert, columns: [ColumnNode.create('tenant_id'), ...columns], values: ValuesNode.create(rows) };
  }

  protected override transformRaw(node: RawNode): RawNode {
    const { sqlFragments, parameters } = super.transformRaw(node);
    return RawNode.create(
      sqlFragments.map((fragment) => fragment.replaceAll(placeholder, this.tenant)),
      parameters,
    );
  }

  private where<Query extends OperationNode & { readonly where?: WhereNode }>(
    query: Query,
    sources: readonly (OperationNode | undefined)[] = [],
  ): Query {
    const where = this.conditions(sources, query.where?.where);
    const result = where ? { ...query, where: WhereNode.create(where) } : query;
    filtered.add(result);
    return result;
  }

  /** One for each source that is a table, and then the query's own. */
  private conditions(sources: readonly (OperationNode | undefined)[], own?: OperationNode): OperationNode | undefined {
    const names = sources.flatMap((source) => nameOf(source) ?? []);
    const conditions: OperationNode[] = names.map((name) =>
      sql`${name}.tenant_id = ${sql.raw(this.tenant)}`.toOperationNode(),
    );
    if (conditions.length === 0) return own;
    if (own) conditions.push(ParensNode.create(own));
    return conditions.reduce((all, next) => AndNode.create(all, next));
  }
}

/** What the rest of the query calls a table. A sub-query has been filtered itself. */
function nameOf(source?: OperationNode): RawBuilder<unknown> | undefined {
  if (!source || !TableNode.is(AliasNode.is(source) ? source.node : source)) return undefined;
  const name = AliasNode.is(source) ? source.alias : source;
  return sql`${{ toOperationNode: () => name }}`;
}

function plugin(tenant: string): KyselyPlugin {
  const filter = new Filter(tenant);
  return { transformQuery: ({ node }) => filter.transformNode(node), transformResult: async ({ result }) => result };
}

/** The ids go into the text of the SQL. */
const checked = (tenantId: string): string => z.guid().parse(tenantId);

export const tenantFilters = {
  /** On one Postgres. Its planner must not see which tenant it is: migration 0012 says why. */
  current: plugin(placeholder),
  one: (tenantId: string) => plugin(`'${checked(tenantId)}'::uuid`),
  several: (tenantIds: readonly string[]) => plugin(`any('{${tenantIds.map(checked).join()}}'::uuid[])`),
};
