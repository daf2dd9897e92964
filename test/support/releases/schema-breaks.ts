/** Finds where a schema breaks a program that was written against an earlier one. */
import { isDeepStrictEqual } from 'node:util';

export type Schema = Record<string, any>;

/**
 * `in`: users send it, so all that was accepted must still be. `out`: users read it, so all that was promised must
 * still hold, though lists of values may grow. `either`: only its names must stay.
 */
export type Direction = 'in' | 'out' | 'either';

const opposite = { in: 'out', out: 'in', either: 'either' } as const;
const lowerBounds = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const upperBounds = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];

const typeOf = (value: unknown) => (value === null ? 'null' : typeof value);
const isWithin = (narrow: string, wide: string) =>
  narrow === wide || wide === 'any' || (narrow === 'integer' && wide === 'number');

/** Takes a schema apart into alternatives of one type each, however it spells them. */
function alternativesOf(schema: Schema, document: Schema): Schema[] {
  const { $ref, anyOf, oneOf, allOf, nullable, ...own } = schema;
  if (nullable) return [...alternativesOf({ ...schema, nullable: false }, document), { type: 'null' }];
  if (allOf?.length > 1) throw new Error('The comparison cannot read "allOf" with several members. Teach it to.');
  const members = $ref ? [resolve($ref, document)] : (anyOf ?? oneOf ?? allOf);
  if (members) return members.flatMap((member: Schema) => alternativesOf({ ...own, ...member }, document));
  const values: unknown[] | undefined = 'const' in own ? [own.const] : own.enum;
  const each = (values: unknown[]) => values.map((value) => ({ ...own, type: typeOf(value), value }));
  if (values) return each(values);
  return [own.type ?? 'any'].flat().flatMap((type) => (type === 'boolean' ? each([true, false]) : { ...own, type }));
}

const resolve = (reference: string, document: Schema): Schema =>
  reference
    .split('/')
    .slice(1)
    .reduce((parent, name) => parent[name], document);

const describe = (alternative: Schema) =>
  'value' in alternative ? `the value ${JSON.stringify(alternative.value)}` : `the type ${alternative.type}`;

/** The members that tell an object from its siblings in a union, such as `kind: "url"`. */
const tagsOf = ({ properties = {}, required = [] }: Schema) =>
  Object.entries<Schema>(properties)
    .filter(([name, member]) => required.includes(name) && (member.enum?.length === 1 || 'const' in member))
    .map(([name, member]) => `${name}=${member.const ?? member.enum[0]}`);

function tightenings(before: Schema, after: Schema) {
  const isNew = (keyword: string) => !isDeepStrictEqual(before[keyword], after[keyword]);
  return [
    ...lowerBounds.filter((bound) => after[bound] > (before[bound] ?? -Infinity)),
    ...upperBounds.filter((bound) => after[bound] < (before[bound] ?? Infinity)),
    // A format's pattern is the validator's own, and changes with its version.
    ...[after.format ? 'format' : 'pattern'].filter((keyword) => keyword in after && isNew(keyword)),
    ...['default'].filter((keyword) => keyword in before && isNew(keyword)),
  ].map((keyword) => `${keyword} is ${JSON.stringify(after[keyword])}, and was ${JSON.stringify(before[keyword])}`);
}

export class SchemaComparison {
  private readonly open = new Set<string>();

  /** The documents in which each side's `$ref`s are looked up. */
  constructor(
    private readonly released: Schema,
    private readonly current: Schema,
  ) {}

  breaks(before: Schema, after: Schema, direction: Direction, place: string): string[] {
    // A type that holds itself is compared once.
    const pair = `${before.$ref} ${after.$ref} ${direction}`;
    if (this.open.has(pair)) return [];
    if (before.$ref) this.open.add(pair);
    const [old, now] = [alternativesOf(before, this.released), alternativesOf(after, this.current)];
    const found = old.flatMap((alternative) => {
      const tags = old.length > 1 ? tagsOf(alternative).join() : '';
      return this.fewestBreaks(alternative, now, direction, tags ? `${place}[${tags}]` : place);
    });
    this.open.delete(pair);
    const unexpected = now.filter(({ type }) => direction === 'out' && !old.some((each) => isWithin(type, each.type)));
    return [...new Set([...found, ...unexpected.map(({ type }) => `${place}: may also be of the type ${type}`)])];
  }

  private fewestBreaks(before: Schema, now: Schema[], direction: Direction, place: string) {
    const mayNarrow = direction !== 'in';
    if (mayNarrow && ['any', 'null', 'undefined'].includes(before.type)) return [];
    const counterparts = now.filter(
      (after) =>
        (isWithin(before.type, after.type) || (mayNarrow && isWithin(after.type, before.type))) &&
        (!('value' in after) || after.value === before.value || (mayNarrow && !('value' in before))),
    );
    const results = counterparts.map((after) => this.alternativeBreaks(before, after, direction, place));
    return results.sort((one, other) => one.length - other.length)[0] ?? [`${place}: ${describe(before)} is gone`];
  }

  private alternativeBreaks(before: Schema, after: Schema, direction: Direction, place: string) {
    if (after.type === 'any') return [];
    const found = direction === 'in' ? tightenings(before, after).map((change) => `${place}: ${change}`) : [];
    if (after.type === 'object') return [...found, ...this.memberBreaks(before, after, direction, place)];
    if (after.type === 'function') {
      const parameters = this.memberBreaks(before.parameters, after.parameters, opposite[direction], `${place}()`);
      return [...parameters, ...this.breaks(before.returns, after.returns, direction, `${place}()`)];
    }
    if (before.items ?? after.items)
      found.push(...this.breaks(before.items ?? {}, after.items ?? {}, direction, `${place}[]`));
    return found;
  }

  private memberBreaks(before: Schema, after: Schema, direction: Direction, place: string) {
    const found = Object.entries<Schema>(before.properties ?? {}).flatMap(([name, member]) =>
      Object.hasOwn(after.properties ?? {}, name)
        ? this.breaks(member, after.properties[name], direction, `${place}.${name}`)
        : [`${place}.${name}: is gone`],
    );
    const onlyIn = (one: Schema, other: Schema): string[] =>
      (one.required ?? []).filter(
        (name: string) => !other.required?.includes(name) && name in (after.properties ?? {}),
      );
    if (direction === 'in') found.push(...onlyIn(after, before).map((name) => `${place}.${name}: has become required`));
    if (direction === 'out')
      found.push(...onlyIn(before, after).map((name) => `${place}.${name}: has become optional`));

    const [others, othersNow] = [before.additionalProperties, after.additionalProperties];
    if (direction === 'in' && others !== false && othersNow === false) found.push(`${place}: refuses other members`);
    if (typeof others === 'object' && typeof othersNow === 'object')
      found.push(...this.breaks(others, othersNow, direction, `${place}.*`));
    return found;
  }
}
