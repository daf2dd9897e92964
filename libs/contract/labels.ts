/** The labels of a key or a fleet, which conditions read as `agent.labels`. */
import { z } from 'zod';

const maxLabels = 32;

const LabelName = z.string().regex(/^[A-Za-z][\w./-]{0,62}$/);
const LabelValue = z
  .string()
  .max(256)
  .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}]*$/u, 'a label holds no control characters');

export const Labels = z
  .record(LabelName, LabelValue, {
    error: ({ code }) =>
      code === 'invalid_key' ? "a label's name is a letter, then up to 62 letters, digits or _ . / -" : undefined,
  })
  .refine((labels) => Object.keys(labels).length <= maxLabels, `expected at most ${maxLabels} labels`);
export type Labels = z.infer<typeof Labels>;

/** From words such as `tier=intern`, as a person types them. */
export function readLabels(words: readonly string[]): Labels {
  const labels = new Map<string, string>();
  for (const word of words) {
    const at = word.indexOf('=');
    if (at < 1) throw new Error(`Write a label as NAME=VALUE, such as tier=intern; "${word}" is not one.`);
    const name = word.slice(0, at).trim();
    if (labels.has(name)) throw new Error(`The label "${name}" is given twice.`);
    labels.set(name, word.slice(at + 1).trim());
  }
  return Object.fromEntries(labels);
}

export const labelWords = (labels: Labels = {}): string[] =>
  Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .sort();
