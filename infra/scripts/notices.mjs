/** The licences of the libraries that a bundle holds copies of. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJson, root } from './tools.mjs';

/** The files that an esbuild run took code from. */
export const sourcesOf = ({ metafile }) =>
  Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((input) => inputs[input].bytesInOutput > 0),
  );

const libraryOf = (file) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];

/** The section of a README in which some libraries keep their licence. */
const licenceIn = (readme) => /^#+ *licen[cs]e\b.*\n([^]*?)(?=^#|$(?![^]))/im.exec(readme)?.[1] ?? [];

function noticeOf(library) {
  const { name, version, license } = readJson(join(library, 'package.json'));
  const read = (names) =>
    readdirSync(library)
      .filter((file) => names.test(file))
      .map((file) => readFileSync(join(library, file), 'utf8'));
  const files = read(/^(?:licen[cs]e|copying|notice)/i);
  const texts = (files.length > 0 ? files : read(/^readme/i).flatMap(licenceIn)).map((text) => text.trim());
  if (texts.length === 0) throw new Error(`${library} has no text of its licence, so it cannot be bundled.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

export function writeNotices(folder, sources) {
  const libraries = new Set(sources.flatMap((file) => libraryOf(resolve(root, file)) ?? []));
  const notices = [
    'This package holds code or type declarations of these libraries.',
    ...[...libraries].map(noticeOf).sort(),
  ];
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
