/** `gatehouse check`: the pre-flight for scripts that will run with nobody there to approve. */
import { Option, type Command } from 'commander';
import { envTypes, type EnvType } from '#contract';
import { exitCodeOf, note, say, sayJson, wantsJson } from '../../output.js';
import { openPolicy } from '../../policy-source.js';
import { whatIfsOf, withWhatIfs, type WhatIfOptions } from '../../what-ifs.js';
import { checkScripts } from './check-scripts.js';
import { asSarif, asText } from './formats.js';
import { scriptKinds, type ScriptKind } from './script.js';

interface Flags extends WhatIfOptions {
  readonly policy?: string;
  readonly format?: 'text' | 'json' | 'sarif';
  readonly shell?: ScriptKind;
  readonly cwd?: string;
  readonly envType?: EnvType;
  readonly fleet?: string;
}

export function register(command: Command): void {
  command
    .argument('<file...>', 'shell, PowerShell or batch scripts, or crontabs; - is standard input')
    .option('--policy <file>', 'judge by this file, with no server')
    .addOption(new Option('--format <format>', 'how to report').choices(['text', 'json', 'sarif']))
    .addOption(new Option('--sarif', 'the same as --format sarif').implies({ format: 'sarif' }))
    .addOption(new Option('--shell <kind>', 'read every file as this, whatever its name').choices(scriptKinds))
    .option('--cwd <folder>', 'the folder in which the scripts will start')
    .addOption(new Option('--env-type <type>', 'the backend in which they will run').choices(envTypes))
    .addOption(new Option('--fleet <name>', "judge by this fleet's policy at the server").conflicts('policy'));
  withWhatIfs(command)
    .addHelpText(
      'after',
      '\nThe exit code is that of the strictest verdict (0 allow, 2 ask, 3 deny), or 1 if something could not be checked.',
    )
    .action(async (files: string[], { policy, format, shell, cwd, envType, fleet, ...supposed }: Flags) => {
      const options = { shell, cwd, env_type: envType, fleet, ...whatIfsOf(supposed) };
      const result = await checkScripts(files, await openPolicy(policy), options);
      for (const error of result.errors) note(`gatehouse: ${error}`);
      if (format === 'sarif') sayJson(asSarif(result));
      else if (format === 'json' || wantsJson(command)) sayJson(result);
      else say(asText(result));
      process.exitCode = result.errors.length > 0 ? 1 : exitCodeOf(result.verdict);
    });
}
