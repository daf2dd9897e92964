/** The licences of the libraries that the agent package holds copies of. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJson, root } from '../tools.mjs';

const libraryOf = (file) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];

function noticeOf(library) {
  const { name, version, license } = readJson(join(library, 'package.json'));
  const texts = readdirSync(library)
    .filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(library, file), 'utf8').trim());
  if (texts.length === 0) throw new Error(`${library} has no licence file, so the agent package cannot bundle it.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

export function addNotices(folder, sources) {
  const libraries = new Set(sources.flatMap((file) => libraryOf(resolve(root, file)) ?? []));
  const notices = [
    'This package holds code or type declarations of these libraries.',
    ...[...libraries].map(noticeOf).sort(),
  ];
  writeFileSync(join(folder, 'dist/THIRD-PARTY-NOTICES.txt'), `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
