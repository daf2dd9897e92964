/** `gatehouse eval`: one dry-run decision for each line of requests, in order. */
import { once } from 'node:events';
import type { Command } from 'commander';
import { GatehouseError } from '#client';
import { EvaluationRequest, parseRequestJson, Refusal, validated } from '#contract';
import { linesOf } from '../lines.js';
import { exitCodeOf, note, sayJson } from '../output.js';
import { openPolicy, type PolicySource } from '../policy-source.js';
import { remembering } from '../remembering.js';

/** The fault is in this line, so the next may still be answered. */
const isBadLine = (error: unknown): error is Error =>
  error instanceof Refusal || (error instanceof GatehouseError && [400, 403, 404, 413].includes(error.status ?? 0));

async function answer(evaluate: PolicySource['evaluate'], line: string): Promise<number> {
  try {
    const evaluation = await evaluate(validated(EvaluationRequest, parseRequestJson(line)));
    sayJson(evaluation);
    return exitCodeOf(evaluation.verdict);
  } catch (error) {
    if (!isBadLine(error)) throw error;
    sayJson({ error: error.message });
    return 1;
  }
}

export function register(command: Command): void {
  command
    .option('--policy <file>', 'judge by this file, with no server')
    .addHelpText(
      'after',
      '\nLines that share a `session` are remembered: one that was allowed counts as having run.' +
        '\nThe exit code is that of the strictest verdict (0 allow, 2 ask, 3 deny), or 1 if any line was bad.',
    )
    .action(async ({ policy }: { policy?: string }) => {
      const source = await openPolicy(policy);
      note(`Policy: ${source.name}`);
      const evaluate = remembering(source.evaluate);
      const codes = new Set([0]);
      for await (const line of linesOf(process.stdin)) {
        if (line.trim() !== '') codes.add(await answer(evaluate, line.trim()));
        if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
      }
      process.exitCode = codes.has(1) ? 1 : Math.max(...codes);
    });
}
