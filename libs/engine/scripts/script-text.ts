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
  isPackageJson(path) || /^(?:GNU)?makefile(?:\.\w+)?$|\.mk$/i.test(baseName(path));

export const readManifest = (path: string, text: string): Manifest =>
  isPackageJson(path) ? readPackageJson(text) : readMakefile(text);

/** The files that a run may mean, in the order in which its program looks for them. */
export function candidatesOf({ path, name, language }: Pick<ScriptRun, 'path' | 'name' | 'language'>): string[] {
  if (name === undefined) return language === 'javascript' && !/\.\w+$/.test(path) ? [path, `${path}.js`] : [path];
  if (baseName(path) === 'Makefile') return MAKEFILES.map((each) => resolvePath(each, folderOf(path)));
  if (!isPackageJson(path) || !/^(?:\/|[A-Z]:)/.test(path)) return [path];
  const above = Array.from({ length: MOST_FOLDERS_UP }, (_, steps) => `${'../'.repeat(steps + 1)}package.json`);
  return [...new Set(above.map((each) => resolvePath(each, path)))];
}

export function analyseTarget(manifest: Manifest, path: string, run: ScriptRun): Analysis {
  const { invocation: parent, name = '', args = [] } = run;
  const cwd = isPackageJson(path) || MAKEFILES.includes(baseName(path)) ? folderOf(path) : parent.cwd;
  const pieces = manifest.piecesOf(name, args).map((piece) => ({ ...piece, cwd }));
  return analyseScript('bash', pieces, { parent });
}

/** Undefined for a language that is not read. */
export function analyseRun(run: ScriptRun, path: string, text: string, tentative?: boolean): Analysis | undefined {
  if (run.name !== undefined) return analyseTarget(readManifest(path, text), path, run);
  const { invocation: parent, args } = run;
  const whole = text.replace(/^\uFEFF/, '');
  const language = run.language ?? languageOfScript(path, whole);
  const piece = { text: whole, line: 1, cwd: parent.cwd, path };
  return language && analyseScript(language, [piece], { parent, args, tentative });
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
  const reason = `${file}:${line}: ${hit.reason.replace(/\n.*/s, '…')}`;
  return { ...hit, file, line, text, reason, ruleset: 2, invocation: invocation ?? partOf(runner, text) };
}
