/** For each part of the public surface, what the current version breaks of a released one. */
import { isDeepStrictEqual } from 'node:util';
import { SchemaComparison, type Schema } from './schema-breaks.js';

type Named = Record<string, any>;

const gone = (before: string[] = [], after: string[] = [], place = '') =>
  before.filter((name) => !after.includes(name)).map((name) => `${place}${name}: is gone`);

/** Compares what has the same name on both sides, and reports the names that are gone. */
const byName = (
  before: Named | undefined,
  after: Named | undefined,
  place: string,
  compare: (before: any, after: any, place: string) => string[],
) =>
  Object.entries(before ?? {}).flatMap(([name, old]) =>
    after?.[name] ? compare(old, after[name], place + name) : [`${place}${name}: is gone`],
  );

/** No caller sees what a path's parameters are called. */
const operationsOf = ({ paths }: Schema) =>
  Object.fromEntries(
    Object.entries<Named>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => {
        const names = [...path.matchAll(/\{(.+?)\}/g)].map(([, name]) => name);
        const route = `${method.toUpperCase()} ${path.replaceAll(/\{.+?\}/g, '{}')}`;
        return [route, { ...operation, parameters: parametersOf(operation, names) }];
      }),
    ),
  );

function parametersOf({ parameters = [] }: Named, inPath: string[]): Schema {
  const nameOf = ({ in: place, name }: Named) => `${place}.${place === 'path' ? inPath.indexOf(name) + 1 : name}`;
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map((each: Named) => [nameOf(each), each.schema ?? {}])),
    required: parameters.filter((each: Named) => each.required && each.in !== 'path').map(nameOf),
  };
}

function openapi(released: Schema, current: Schema) {
  const schemas = new SchemaComparison(released, current);
  const content = (direction: 'in' | 'out') => (before: Named | undefined, after: Named | undefined, place: string) =>
    byName(before?.content, after?.content, `${place} `, (old, now) =>
      schemas.breaks(old.schema ?? {}, now.schema ?? {}, direction, place),
    );
  const rolesOf = (operation: Named) => [operation['x-roles'] ?? []].flat();
  return byName(operationsOf(released), operationsOf(current), '', (before, after, route) => [
    ...schemas.breaks(before.parameters, after.parameters, 'in', `${route} parameters`),
    ...content('in')(before.requestBody, after.requestBody, `${route} body`),
    ...(after.requestBody?.required && !before.requestBody?.required ? [`${route} body: has become required`] : []),
    ...byName(before.responses, after.responses, `${route} answer `, content('out')),
    ...(after['x-roles'] === 'public' ? [] : gone(rolesOf(before), rolesOf(after), `${route} role `)),
  ]);
}

/** For an argument or a flag. */
function termBreaks(before: Named, after: Named, place: string) {
  const changed = ['takes', 'variadic', 'default', 'variable'].filter(
    (term) => (term in before || term === 'takes') && !isDeepStrictEqual(before[term], after[term]),
  );
  return [
    ...changed.map((term) => `${place}: "${term}" has changed`),
    ...(after.choices && !before.choices ? [`${place}: takes only some values`] : []),
    ...(after.choices ? gone(before.choices, after.choices, `${place} `) : []),
  ];
}

const termsBreaks = (before: Named, after: Named, place: string) => [
  ...byName(before, after, place, termBreaks),
  ...Object.keys(after)
    .filter((name) => after[name].required && !before[name]?.required)
    .map((name) => `${place}${name}: has become required`),
];

const byPosition = (list: Named[]) => Object.fromEntries(list.map((each, index) => [index + 1, each]));

const commands = (released: Named, current: Named) =>
  byName(released, current, '', (before, after, command) => [
    ...termsBreaks(byPosition(before.arguments), byPosition(after.arguments), `${command} argument `),
    ...termsBreaks(before.flags, after.flags, `${command} `),
    ...(before.default_command && before.default_command !== after.default_command
      ? [`${command}: does not run "${before.default_command}" by default`]
      : []),
  ]);

/** A type is compared strictly where a value takes or returns it, since only there is its direction known. */
const exports = (released: Named, current: Named) =>
  byName(released, current, 'entry ', (before, after, entry) => {
    const schemas = new SchemaComparison(before, after);
    return [
      ...byName(before.values, after.values, `${entry} `, (old, now, place) => schemas.breaks(old, now, 'out', place)),
      ...byName(before.types, after.types, `${entry} type `, (old, now, place) =>
        schemas.breaks(old, now, 'either', place),
      ),
    ];
  });

const migrations = (released: Named[], current: Named[]) =>
  released.flatMap(({ name, sha256 }) => {
    const builds = current.filter((each) => each.name === name);
    if (builds.length === 0) return [`${name}: is gone`];
    return builds.every((each) => each.sha256 === sha256) ? [] : [`${name}: has been edited`];
  });

export const breaksOf = {
  openapi,
  'policy.schema': (released: Schema, current: Schema) =>
    new SchemaComparison(released, current).breaks(released, current, 'in', 'policy'),
  rules: gone,
  commands,
  settings: gone,
  'entry-points': gone,
  exports,
  migrations,
};
