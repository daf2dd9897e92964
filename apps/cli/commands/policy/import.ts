/** `gatehouse policy import`. */
import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import type { Command } from 'commander';
import { visibleLine } from '#contract';
import { isFile, isFolder } from '#files';
import { hermesHome } from '#hosts';
import { importHermes, type ImportReport } from '#policy';
import { note, say, sayJson, wantsJson } from '../../output.js';
import { locate, PolicyRefused, readText } from '../../policy-file.js';
import { sayDocument } from './read.js';

interface Options {
  env?: string;
  out?: string;
  force?: boolean;
}

const headings: readonly [keyof ImportReport, string][] = [
  ['mapped', 'Mapped'],
  ['differs', 'Now behaves differently'],
  ['ignored', 'Hermes had been ignoring'],
];

function reportText(report: ImportReport): string {
  const sections = headings.map(([kind, heading]) => [
    `${heading}:${report[kind].length === 0 ? ' nothing.' : ''}`,
    ...report[kind].map(({ file, line, path, message }) =>
      visibleLine(`  ${path ? `${file}:${line} ${path}${kind === 'mapped' ? ' →' : ':'} ` : ''}${message}`),
    ),
  ]);
  const notPolicy = report.not_policy.map(({ path, file, message }) => (path === '' ? `${file} (${message})` : path));
  return [...sections.flat(), visibleLine(`Not policy: ${notPolicy.join(', ') || 'nothing'}.`)].join('\n');
}

/** A file beside the new policy is named relatively, so that the two can move together. */
function nameFor(path: string, out: string | undefined): string {
  const fromPolicy = out === undefined ? path : relative(dirname(out), path);
  return fromPolicy.startsWith('..') || isAbsolute(fromPolicy) ? path : fromPolicy.replaceAll('\\', '/');
}

function run(
  given: string | undefined,
  givenEnv: string | undefined,
  { env = givenEnv, out, force }: Options,
  command: Command,
): void {
  const named = given ?? hermesHome();
  const config = isFolder(named) ? join(named, 'config.yaml') : named;
  if (basename(config) === '.env')
    throw new Error('Name the config.yaml; the .env beside it is read too, or pass --env.');
  if (out !== undefined && existsSync(out) && !force)
    throw new Error(`${out} exists. Name another file, or pass --force to replace it.`);

  const home = dirname(config);
  const envFile = env ?? (isFile(join(home, '.env')) ? join(home, '.env') : undefined);
  const imported = importHermes(readText(config), envFile === undefined ? '' : readText(envFile), (name) => {
    const path = locate(name, home);
    return isFile(path) ? { name: nameFor(path, out), content: readText(path) } : undefined;
  });
  if (!imported.ok) throw new PolicyRefused(config, imported.errors);

  const { source, report } = imported;
  if (out !== undefined) writeFileSync(out, source);
  if (wantsJson(command)) return sayJson({ source, ...report });
  const text = `Read ${config} and ${envFile ?? 'no .env'}.\n${reportText(report)}`;
  if (out !== undefined) return say(`${text}\nWrote ${out}. Next: gatehouse policy validate ${out}`);
  sayDocument(source);
  note(text);
}

export function registerImport(policy: Command): void {
  policy
    .command('import')
    .description('turn a Hermes Agent config.yaml and .env into a policy; needs no server')
    .argument('[config]', 'the config.yaml, or its folder (default: that of the active Hermes profile)')
    .argument('[env]', 'the same as --env')
    .option('--env <file>', 'the .env (default: the one beside the config)')
    .option('-o, --out <file>', 'where to write the policy (default: standard output)')
    .option('--force', 'replace that file if it exists')
    .action(run);
}
