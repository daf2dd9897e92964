/** `gatehouse scan`: what the policy says about files before an agent reads them. */
import type { Command } from 'commander';
import { GatehouseError } from '#client';
import { clearanceText, visibleLine, type Finding } from '#contract';
import { reasonOf } from '#files';
import { filesAt, scanFile, type Scan } from '../file-scan.js';
import { exitCodeOf, note, say, sayJson, strictest, wantsJson } from '../output.js';
import { openPolicy } from '../policy-source.js';

function lineFor(file: string, { line, verdict, rule, reason, cleared }: Finding): string {
  const outcome = cleared ? `allowed ${clearanceText(cleared)}` : verdict;
  return visibleLine(`${file}${line ? `:${line}` : ''}: ${outcome} [${rule}] ${reason}`);
}

export function register(command: Command): void {
  command
    .argument('<paths...>', 'files, or folders to search')
    .option('--policy <file>', 'judge by this file, with no server')
    .addHelpText('after', '\nExits with 0 (allow), 2 (ask) or 3 (deny), or with 1 if a file could not be scanned.')
    .action(async (paths: string[], { policy }: { policy?: string }) => {
      const source = await openPolicy(policy);
      note(`Policy: ${source.name}`);
      const flagged: Scan[] = [];
      const errors: { file: string; message: string }[] = [];
      let scanned = 0;
      const fail = (file: string, error: unknown) => {
        if (error instanceof GatehouseError || !(error instanceof Error)) throw error;
        const message = reasonOf(error);
        errors.push({ file, message });
        note(`gatehouse: ${visibleLine(file)}: ${message}`);
      };

      for (const path of paths) {
        for await (const file of filesAt(path, fail)) {
          const scan = await scanFile(source, file).catch((error) => fail(file, error));
          if (!scan) continue;
          scanned++;
          if (scan.findings.length > 0) flagged.push(scan);
          if (!wantsJson(command)) for (const finding of scan.findings) say(lineFor(file, finding));
        }
      }

      const verdict = strictest(flagged.map((scan) => scan.verdict));
      const findings = flagged.flatMap(({ file, findings: own }) => own.map((finding) => ({ file, ...finding })));
      if (wantsJson(command)) sayJson({ policy: source.name, verdict, scanned, findings, errors });
      else note(`Scanned ${scanned} ${scanned === 1 ? 'file' : 'files'}; ${flagged.length} with findings.`);
      process.exitCode = errors.length > 0 ? 1 : exitCodeOf(verdict);
    });
}
