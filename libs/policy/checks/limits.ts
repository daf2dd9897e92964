/** What a document must be before any of it is read: small enough, and really text. */
import type { PolicyDocument } from '../files.js';
import { plural, problemAt, wholeDocument, type Problem } from '../problem.js';

const MIB = 1024 * 1024;

export const policyLimits = {
  sourceBytes: 2 * MIB,
  fileBytes: 48 * MIB,
  files: 256,
  fileLines: 2_000_000,
  listEntries: 10_000,
  matchValues: 20_000,
  conditions: 2000,
  mounts: 100,
  expressions: 500,
};

export function checkLimits({ source, files = {} }: PolicyDocument): Problem[] {
  const contents = Object.values(files);
  const tooMuch = (message: string) => [problemAt(wholeDocument, message)];
  if (Buffer.byteLength(source) > policyLimits.sourceBytes) {
    return tooMuch(
      `the policy is over ${policyLimits.sourceBytes / MIB} MiB; move long lists of sites to shared_files`,
    );
  }
  if (contents.length > policyLimits.files) {
    return tooMuch(`${plural(contents.length, 'file')} were sent, and the limit is ${policyLimits.files}; merge some`);
  }
  if (contents.reduce((sum, content) => sum + Buffer.byteLength(content), 0) > policyLimits.fileBytes) {
    return tooMuch(`the policy's files are over ${policyLimits.fileBytes / MIB} MiB together; shorten the lists`);
  }
  if (contents.reduce((sum, content) => sum + linesIn(content), 0) > policyLimits.fileLines) {
    return tooMuch(`the policy's files are over ${plural(policyLimits.fileLines, 'line')} together; shorten the lists`);
  }
  return [...checkIsText(source), ...Object.entries(files).flatMap(([file, content]) => checkIsText(content, file))];
}

function linesIn(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function checkIsText(text: string, file?: string): Problem[] {
  if (text.isWellFormed() && !text.includes('\0')) return [];
  const line = text.split('\n').findIndex((each) => !each.isWellFormed() || each.includes('\0')) + 1;
  return [problemAt({ path: '', line, file }, 'this is not text, or it was decoded wrongly; save it as UTF-8')];
}
