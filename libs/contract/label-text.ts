/** Labels as a person types and reads them. */
import type { Labels } from './labels.js';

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
