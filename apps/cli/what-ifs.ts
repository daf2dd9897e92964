/** The options with which a dry run supposes who asks, where and when. They are checked without zod, which is slow to load. */
import { InvalidArgumentError, type Command } from 'commander';
import { contextFields, type EvaluationRequest, type Labels, type RequestContext } from '#contract';
import { futureTime } from './options.js';

export interface WhatIfOptions extends Pick<EvaluationRequest, 'agent' | 'owner' | 'context' | 'justification' | 'at'> {
  label?: Labels;
}

export type WhatIfs = Pick<EvaluationRequest, 'agent' | 'owner' | 'labels' | 'context' | 'justification' | 'at'>;

const maxName = 256;
const maxLabels = 32;
const maxUnsaved = 1000;
const maxJustification = 4096;

function expect(holds: unknown, expected: string): asserts holds {
  if (!holds) throw new InvalidArgumentError(`Expected ${expected}.`);
}

function name(text: string): string {
  expect(text !== '' && text.length <= maxName, `a name of 1 to ${maxName} characters`);
  return text;
}

function pair(text: string, form: string): [string, string] {
  const at = text.indexOf('=');
  expect(at > 0, form);
  return [text.slice(0, at), text.slice(at + 1)];
}

function label(text: string, earlier: Labels = {}): Labels {
  const [key, value] = pair(text, 'NAME=VALUE, such as tier=intern');
  expect(/^[A-Za-z][\w./-]{0,62}$/.test(key), "a label's name: a letter, then up to 62 letters, digits or _ . / -");
  expect(value.length <= maxName, `a value of at most ${maxName} characters`);
  expect(!/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(value), 'a value without control characters');
  expect(!Object.hasOwn(earlier, key), `the label ${key} only once`);
  expect(Object.keys(earlier).length < maxLabels, `at most ${maxLabels} labels`);
  return { ...earlier, [key]: value };
}

function context(text: string, earlier: RequestContext = {}): RequestContext {
  const [key, value] = pair(text, 'FIELD=VALUE, such as branch=main');
  const field = contextFields.find((each) => each === key);
  expect(field, `one of the fields ${contextFields.join(', ')}`);
  const longest = field === 'workspace' || field === 'unsaved' ? 4096 : 1024;
  expect(value.length <= longest, `a value of at most ${longest} characters`);
  if (field === 'unsaved') {
    const unsaved = [...(earlier.unsaved ?? []), value].filter(Boolean);
    expect(unsaved.length <= maxUnsaved, `at most ${maxUnsaved} unsaved paths`);
    return { ...earlier, unsaved };
  }
  expect(earlier[field] === undefined, `${field} only once`);
  return { ...earlier, [field]: value };
}

function justification(text: string): string {
  expect(text.length <= maxJustification, `at most ${maxJustification} characters`);
  return text;
}

function time(text: string): string {
  const at = futureTime(text);
  // Date.parse reads February 30 as a day in March.
  const [day] = /^\d{4}-\d\d-\d\d/.exec(text) ?? [];
  expect(!day || new Date(day).toJSON()?.startsWith(day), 'a day that exists');
  expect(/^\d{4}-/.test(at), 'a time before the year 10000');
  return at;
}

export const withWhatIfs = (command: Command): Command =>
  command
    .option('--agent <name>', 'as a key with this name', name)
    .option('--owner <name>', 'as a key with this owner', name)
    .option('--label <name=value>', 'as a key with this label; repeat it for more', label)
    .option('--context <field=value>', `where the agent is: ${contextFields.join(', ')}; repeat it for more`, context)
    .option('--justification <text>', "the agent's own words, on which no verdict depends", justification)
    .option('--at <time>', 'at this time or date, or after a span such as 30d', time);

export const whatIfsOf = (options: WhatIfOptions): WhatIfs => ({
  agent: options.agent,
  owner: options.owner,
  labels: options.label,
  context: options.context,
  justification: options.justification,
  at: options.at,
});
