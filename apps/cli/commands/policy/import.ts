/** `gatehouse policy import`. */
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { folderFrom, isFile, isFolder } from '#files';
import { hermesHome } from '#hosts';
import {
  agentTitles,
  formatAdvice,
  importHermes,
  importPermissions,
  likelyFormats,
  reportText,
  type AgentFormat,
  type ImportResult,
} from '#policy';
import { note, say, sayJson, wantsJson } from '../../output.js';
import { locate, PolicyRefused, readText } from '../../policy-file.js';
import { sayDocument } from './read.js';

interface Options {
  from?: AgentFormat | 'hermes';
  env?: string;
  out?: string;
  force?: boolean;
}

interface Imported {
  readonly result: ImportResult;
  readonly file: string;
  /** The files that were read, for the report. */
  readonly read: string;
  readonly agent: string;
}

/** A file beside the new policy is named relatively, so that the two can move together. */
function nameFor(path: string, out: string | undefined): string {
  const fromPolicy = out === undefined ? path : relative(dirname(out), path);
  return fromPolicy.startsWith('..') || isAbsolute(fromPolicy) ? path : fromPolicy.replaceAll('\\', '/');
}

function fromHermes(given: string | undefined, { from, env, out }: Options): Imported {
  const named = given ?? hermesHome();
  const config = isFolder(named) ? join(named, 'config.yaml') : named;
  if (basename(config) === '.env')
    throw new Error('Name the config.yaml; the .env beside it is read too, or pass --env.');
  const text = readText(config);
  const others = from === undefined ? likelyFormats(text) : [];
  if (others.length > 0) throw new Error(`${config}: ${formatAdvice(others)}.`);

  const home = dirname(config);
  const envFile = env ?? (isFile(join(home, '.env')) ? join(home, '.env') : undefined);
  const result = importHermes(text, envFile === undefined ? '' : readText(envFile), (name) => {
    const path = locate(name, home);
    return isFile(path) ? { name: nameFor(path, out), content: readText(path) } : undefined;
  });
  return { result, file: config, read: `${config} and ${envFile ?? 'no .env'}`, agent: 'Hermes' };
}

/** The folder of Claude Code's user settings as a policy writes it, if the file is those. */
function claudeUserFolder(file: string): string | undefined {
  const folder = resolve(folderFrom('CLAUDE_CONFIG_DIR', '.claude'));
  if (resolve(file) !== join(folder, 'settings.json')) return undefined;
  return folder === join(homedir(), '.claude') ? '~/.claude' : folder.replaceAll('\\', '/');
}

function fromAgent(format: AgentFormat, file: string | undefined, { env }: Options): Imported {
  if (file === undefined) throw new Error(`Name the file: gatehouse policy import --from ${format} FILE`);
  if (env !== undefined) throw new Error(`--from ${format} reads one file; a .env is read only with Hermes' config.`);
  const result = importPermissions(format, readText(file), claudeUserFolder(file));
  return { result, file, read: file, agent: agentTitles[format] };
}

function run(given: string | undefined, givenEnv: string | undefined, flags: Options, command: Command): void {
  const options = { env: givenEnv, ...flags };
  const { from = 'hermes', out, force } = options;
  if (out !== undefined && existsSync(out) && !force)
    throw new Error(`${out} exists. Name another file, or pass --force to replace it.`);
  const { result, file, read, agent } =
    from === 'hermes' ? fromHermes(given, options) : fromAgent(from, given, options);
  if (!result.ok) throw new PolicyRefused(file, result.errors);

  const { source, report } = result;
  if (out !== undefined) writeFileSync(out, source);
  if (wantsJson(command)) return sayJson({ source, ...report });
  const text = `Read ${read}.\n${reportText(report, agent)}`;
  if (out !== undefined) return say(`${text}\nWrote ${out}. Next: gatehouse policy validate ${out}`);
  sayDocument(source);
  note(text);
}

export function registerImport(policy: Command): void {
  const formats = ['hermes', ...Object.keys(agentTitles)];
  policy
    .command('import')
    .description("turn an agent's own permissions into a policy; needs no server")
    .argument('[config]', "the file; for Hermes, the config.yaml or its folder (default: the active profile's)")
    .argument('[env]', 'the same as --env')
    .addOption(new Option('--from <agent>', 'whose file it is (default: hermes)').choices(formats))
    .option('--env <file>', "Hermes' .env (default: the one beside the config)")
    .option('-o, --out <file>', 'where to write the policy (default: standard output)')
    .option('--force', 'replace that file if it exists')
    .action(run);
}
