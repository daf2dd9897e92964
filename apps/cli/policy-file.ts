/** Reads a policy file, with the files that it names. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { PolicySpec } from '#engine';
import { expandHome, reasonOf } from '#files';
import { decodeText } from '#files/text';
import {
  compileLayer,
  effectivePolicy,
  formatProblem,
  normaliseText,
  isScanFile,
  latestRuleset,
  maskBlocklist,
  namedFiles,
  policyLimits,
  type CompiledLayer,
  type PolicyDocument,
  type Problem,
} from '#policy';

/** Carries its errors as a server's refusal does, so `--json` prints them alike. */
export class PolicyRefused extends Error {
  readonly problem: { errors: readonly Problem[] };

  constructor(path: string, errors: readonly Problem[]) {
    super([`${path} is refused:`, ...errors.map((error) => formatProblem(error, path))].join('\n'));
    this.problem = { errors };
  }
}

/** A path as a policy writes it: relative to `folder`, with `~` for home. */
export const locate = (name: string, folder: string): string => resolve(folder, expandHome(name));

/** `-` is standard input. */
export function readText(path: string): string {
  try {
    // UTF-16 takes twice the bytes that the limit counts.
    if (path !== '-' && statSync(path).size > 2 * policyLimits.fileBytes) throw new Error('it is too large');
    return normaliseText(decodeText(readFileSync(path === '-' ? 0 : path)));
  } catch (error) {
    throw new Error(`cannot read ${path}: ${reasonOf(error)}`, { cause: error });
  }
}

/** Hidden entries are an editor's temporary files, or the second copies in a mounted ConfigMap. */
function scanFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => name.replaceAll('\\', '/'))
      .filter((name) => isScanFile(name) && !/(^|\/)\./.test(name));
  } catch (error) {
    throw new Error(`cannot read ${folder}: ${reasonOf(error)}`, { cause: error });
  }
}

/** Throws, with every other fault in the document, when a file that it names cannot be read. */
export function readPolicyFile(path: string): PolicyDocument {
  const source = readText(path);
  const { sharedFiles, scanFolder } = namedFiles(source);
  const contents = new Map<string, string>();
  const missing: Problem[] = [];
  const attempt = (named: Omit<Problem, 'message'>, what: string, read: () => void) => {
    try {
      read();
    } catch (error) {
      const message = `${what} is missing (${reasonOf(error)}); correct the path, which starts at the policy's folder`;
      missing.push({ path: named.path, line: named.line, message });
    }
  };

  for (const file of sharedFiles) {
    attempt(file, `the shared file "${file.value}"`, () => {
      const content = readText(locate(file.value, dirname(path)));
      contents.set(file.value, file.skipInvalid ? maskBlocklist(content) : content);
    });
  }
  if (scanFolder) {
    attempt(scanFolder, `the scan folder "${scanFolder.value}"`, () => {
      const folder = locate(scanFolder.value, dirname(path));
      for (const name of scanFilesIn(folder).filter((each) => join(folder, each) !== resolve(path))) {
        contents.set(`${scanFolder.value.replace(/[\\/]+$/, '')}/${name}`, readText(join(folder, name)));
      }
    });
  }

  const document = { source, files: Object.fromEntries(contents) };
  if (missing.length === 0) return document;
  const compiled = compileLayer(document, 'org');
  const others = compiled.ok
    ? []
    : compiled.errors.filter((error) => !missing.some((each) => each.path === error.path));
  throw new PolicyRefused(
    path,
    [...missing, ...others].sort((a, b) => a.line - b.line),
  );
}

/** As the organisation's layer. Throws with every fault in it, under the name `path`. */
export function compileDocument(document: PolicyDocument, path: string): CompiledLayer {
  const compiled = compileLayer(document, 'org');
  if (!compiled.ok) throw new PolicyRefused(path, compiled.errors);
  return compiled.layer;
}

export const compilePolicyFile = (path: string): CompiledLayer => compileDocument(readPolicyFile(path), path);

/** What judges with no server: a file's policy, or without one the default policy. */
export const localPolicy = (path?: string): PolicySpec =>
  effectivePolicy(path === undefined ? undefined : compilePolicyFile(path), undefined, latestRuleset).spec;

/** On what a policy is validated or converted with no server. */
export const localTerms = () => ({ now: Date.now(), defaultRuleset: latestRuleset });
