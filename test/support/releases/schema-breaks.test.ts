import { expect, test } from 'vitest';
import { SchemaComparison } from './schema-breaks.js';

const text = { type: 'string' };
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
const kind = (name, more = {}) => object({ kind: { enum: [name] }, ...more }, ['kind']);
const taking = (parameters, returns = text) => ({ type: 'function', parameters, returns });
const breaks = (direction, before, after) => new SchemaComparison(before, after).breaks(before, after, direction, 'x');

test.each([
  ['in', object({ a: text }), object({}), 'x.a: is gone'],
  ['out', object({ a: text }), object({ b: text }), 'x.a: is gone'],
  ['either', object({ a: object({ b: text }) }), object({ a: object({}) }), 'x.a.b: is gone'],
  ['in', object({ a: text }), object({ a: text }, ['a']), 'x.a: has become required'],
  ['in', object({}), object({ a: text }, ['a']), 'x.a: has become required'],
  ['out', object({ a: text }, ['a']), object({ a: text }), 'x.a: has become optional'],
  ['in', object({}), object({}, [], { additionalProperties: false }), 'x: refuses other members'],
  ['in', { enum: ['a', 'b'] }, { enum: ['a'] }, 'x: the value "b" is gone'],
  ['out', { enum: ['a', 'b'] }, { enum: ['a', 'c'] }, 'x: the value "b" is gone'],
  ['in', text, { enum: ['a'] }, 'x: the type string is gone'],
  ['in', { type: 'number' }, { type: 'integer' }, 'x: the type number is gone'],
  ['in', { type: 'boolean' }, { const: true }, 'x: the value false is gone'],
  ['in', {}, text, 'x: the type any is gone'],
  ['in', { ...text, nullable: true }, text, 'x: the type null is gone'],
  ['in', { type: ['string', 'integer'] }, text, 'x: the type integer is gone'],
  ['out', text, { ...text, nullable: true }, 'x: may also be of the type null'],
  ['out', { type: 'integer' }, { type: 'number' }, 'x: may also be of the type number'],
  ['out', text, {}, 'x: may also be of the type any'],
  ['in', { ...text, maxLength: 9 }, { ...text, maxLength: 8 }, 'x: maxLength is 8, and was 9'],
  ['in', text, { ...text, minLength: 1 }, 'x: minLength is 1, and was undefined'],
  ['in', text, { ...text, pattern: 'a' }, 'x: pattern is "a", and was undefined'],
  ['in', text, { ...text, format: 'uri' }, 'x: format is "uri", and was undefined'],
  ['in', { ...text, default: 'a' }, { ...text, default: 'b' }, 'x: default is "b", and was "a"'],
  ['out', { type: 'array', items: object({ a: text }) }, { type: 'array', items: object({}) }, 'x[].a: is gone'],
  [
    'in',
    object({}, [], { additionalProperties: { enum: [1, 2] } }),
    object({}, [], { additionalProperties: { enum: [1] } }),
    'x.*: the value 2 is gone',
  ],
  ['in', { oneOf: [kind('a'), kind('b')] }, { oneOf: [kind('a')] }, 'x[kind=b].kind: the value "b" is gone'],
  ['in', { oneOf: [kind('a', { c: text }), kind('b')] }, { oneOf: [kind('a'), kind('b')] }, 'x[kind=a].c: is gone'],
  ['out', taking(object({ 1: text })), taking(object({ 1: text }, ['1'])), 'x().1: has become required'],
  ['out', taking(object({}), object({ a: text })), taking(object({}), object({})), 'x().a: is gone'],
  ['in', taking(object({ 1: text }, ['1'])), taking(object({ 1: text })), 'x().1: has become optional'],
])('%s: %j to %j is a break', (direction, before, after, message) => {
  expect(breaks(direction, before, after)).toEqual([message]);
});

test.each([
  ['in', object({ a: text }, ['a']), object({ a: text, b: text })],
  ['out', object({ a: text }), object({ a: text, b: text }, ['a', 'b'])],
  ['either', object({ a: text }), object({ a: text }, ['a'])],
  ['in', { enum: ['a'] }, text],
  ['out', { enum: ['a'] }, { enum: ['b', 'a'] }],
  ['out', text, { enum: ['a'] }],
  ['out', { ...text, nullable: true }, text],
  ['in', { type: 'integer', maximum: 5 }, { type: 'number' }],
  ['in', text, { anyOf: [{ type: 'array', items: text }, text] }],
  ['in', { ...text, nullable: true }, { type: ['null', 'string'] }],
  ['in', { type: 'boolean' }, { enum: [false, true] }],
  ['in', { ...text, format: 'date', pattern: 'a' }, { ...text, format: 'date', pattern: 'b' }],
  ['out', { oneOf: [kind('a'), kind('b')] }, { oneOf: [kind('c'), kind('b'), kind('a')] }],
  ['out', taking(object({})), taking(object({ 1: text }))],
])('%s: %j to %j is none', (direction, before, after) => {
  expect(breaks(direction, before, after)).toEqual([]);
});

test('references are followed, also round a cycle', () => {
  const tree = (more) => ({ $ref: '#/node', node: object({ next: { $ref: '#/node' }, ...more }) });
  expect(breaks('out', tree({ a: text }), tree({ a: text }))).toEqual([]);
  expect(breaks('out', tree({ a: text }), tree({}))).toEqual(['x.a: is gone']);
});

test('what it cannot read is an error', () => {
  expect(() => breaks('in', text, { allOf: [text, text] })).toThrow('allOf');
});
