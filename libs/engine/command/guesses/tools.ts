/** Judges an MCP tool by its name, and by its annotations where they are stricter. */
import type { ToolAction } from '#contract';
import type { Hit } from '../../rule.js';
import { isSuggestion, nounOf, partsOf, readPhrase, reasonFor, termsOf, type Suggestion } from './phrase.js';
import { guessOf } from './rule.js';

export interface ToolCall extends Pick<ToolAction, 'server' | 'name' | 'annotations'> {
  /** The values of arguments such as `action`, which say what a general tool is to do. */
  readonly operations: readonly string[];
  /** Which of its arguments the guards judge exactly, so that a guess would add nothing. */
  readonly judged: 'file' | 'command' | undefined;
}

export function guessFromTool({ server, name, annotations, operations, judged }: ToolCall): Hit | undefined {
  const text = `${server}/${name}`;
  const setting = { topic: termsOf(server).findLast(nounOf), isHosted: true };
  const parts = partsOf(name);
  // In `issue_write` with `{ method: "delete" }`, the name gives only the object.
  const object = parts.flat().findLast(nounOf);
  const readings = [
    [name, readPhrase(parts, setting)] as const,
    ...operations.map(
      (one) => [one, readPhrase(partsOf(one), { ...setting, topic: object ?? setting.topic })] as const,
    ),
  ];
  const counts = ({ harm }: Suggestion) => judged !== 'file' || harm.category !== 'data';
  for (const [quoted, reading] of readings) {
    if (!isSuggestion(reading) || !counts(reading)) continue;
    return { rule: guessOf(reading.harm.category), reason: reasonFor(quoted, reading.harm, text), text, ruleset: 2 };
  }
  if (judged || annotations?.destructiveHint !== true || annotations.readOnlyHint === true) return undefined;
  const reason = `Its server marks this tool as destructive. This is a guess from the annotation: no rule knows ${text}.`;
  return { rule: guessOf('data'), reason, text, ruleset: 2 };
}
