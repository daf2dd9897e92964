/** Reads the text of a script, a makefile or a `package.json` as the command that running it would be. */
import type { ScriptRun } from '../command/activity.js';
import { analyseScript, type Analysis } from '../command/analyse.js';
import { languageOfScript } from '../command/guess-language.js';
import { partOf, type Invocation } from '../command/invocation.js';
import { readMakefile } from '../command/manifests/makefile.js';
import type { Manifest } from '../command/manifests/manifest.js';
import { readPackageJson } from '../command/manifests/package-json.js';
import { baseName, resolvePath } from '../command/paths.js';
import type { ReadCommand } from '../decision/read-command.js';
import type { Hit } from '../rule.js';

const MOST_FOLDERS_UP = 6;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const folderOf = (path: string): string => resolvePath('..', path);
const isPackageJson = (path: string): boolean => baseName(path) === 'package.json';

export const isManifest = (path: string): boolean =>
  isPackageJson(path) || MAKEFILES.includes(baseName(path)) || path.endsWith('.mk');

export const readManifest = (path: string, text: string): Manifest =>
  isPackageJson(path) ? readPackageJson(text) : readMakefile(text);

/** The files that a run may mean, in the order in which its program looks for them. */
export function candidatesOf({ path, name }: Pick<ScriptRun, 'path' | 'name'>): string[] {
  if (name === undefined) return [path];
  if (baseName(path) === 'Makefile') return MAKEFILES.map((each) => resolvePath(each, folderOf(path)));
  if (!isPackageJson(path) || !/^(?:\/|[A-Z]:)/.test(path)) return [path];
  const above = Array.from({ length: MOST_FOLDERS_UP }, (_, steps) => `${'../'.repeat(steps + 1)}package.json`);
  return [...new Set(above.map((each) => resolvePath(each, path)))];
}

/** Undefined for a language that is not read. */
export function analyseRun(run: ScriptRun, path: string, text: string, tentative?: boolean): Analysis | undefined {
  const { invocation: parent, name, args } = run;
  if (name !== undefined) {
    const cwd = isPackageJson(path) || MAKEFILES.includes(baseName(path)) ? folderOf(path) : parent.cwd;
    const pieces = readManifest(path, text).piecesOf(name, args ?? []);
    return analyseScript(
      'bash',
      pieces.map((piece) => ({ ...piece, cwd })),
      { parent },
    );
  }
  const whole = text.replace(/^\uFEFF/, '');
  const language = run.language ?? languageOfScript(path, whole);
  return (
    language && analyseScript(language, [{ text: whole, line: 1, cwd: parent.cwd, path }], { parent, args, tentative })
  );
}

/** A syntax error is reported on the program that runs the script, so rules must be tried on that too. */
export const withRunner = (script: ReadCommand, runner: Invocation): ReadCommand =>
  script.hits.some(({ invocation }) => invocation === runner)
    ? { ...script, judged: [runner, ...script.judged] }
    : script;

/** A finding quotes one line at most, since the script's text is never stored. */
export function inScript(hit: Hit, file: string, lines: readonly string[], runner: Invocation): Hit {
  const { invocation, line = 1 } = hit;
  const isOwnLine = invocation !== undefined && invocation !== runner && hit.text === invocation.text;
  const text = isOwnLine && !hit.text.includes('\n') ? hit.text : (lines[line - 1]?.trim() ?? '');
  const reason = `${file}:${line}: ${hit.reason}`;
  return { ...hit, file, line, text, reason, ruleset: 2, invocation: invocation ?? partOf(runner, text) };
}
