/** The agent package's type declarations: those of the exports, and all that they import, zod's among them. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, posix, relative, sep } from 'node:path';
import { root } from '../tools.mjs';
import { exportedFiles, packageNameOf, peers } from './manifest.mjs';

// An import would first search all of it for the names that it exports.
const ts = createRequire(import.meta.url)('typescript');

const resolution = { module: ts.ModuleKind.NodeNext };
const cache = ts.createModuleResolutionCache(root, (name) => name, resolution);

function declarationOf(specifier, importer) {
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, resolution, ts.sys, cache);
  if (!resolvedModule) throw new Error(`${importer} imports "${specifier}", which has no type declarations.`);
  return resolvedModule.resolvedFileName;
}

/** The string literals that name modules, in the order of the text. `ts.preProcessFile` misses `export * as`. */
function specifiersIn(node, found = []) {
  const literal = ts.isImportTypeNode(node) ? node.argument.literal : node.moduleSpecifier;
  if (literal) found.push(literal);
  ts.forEachChild(node, (child) => void specifiersIn(child, found));
  return found;
}

const placeOf = (file) =>
  relative(root, file)
    .replaceAll(sep, '/')
    .replace(/^.*node_modules\//, 'dist/types/');

/** Each import becomes a relative path, since no library is installed beside the package. Returns the files that it copied. */
export function addTypes(folder) {
  const files = new Set(exportedFiles('.d.ts').map((path) => join(root, path)));
  for (const file of files) {
    const place = placeOf(file);
    // No type of ours uses zod's translations, which are a file for each language.
    let text = /zod.v4.locales.index/.test(file) ? 'export {};' : readFileSync(file, 'utf8');
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
    for (const { text: specifier, pos, end } of specifiersIn(source).toReversed()) {
      if (isBuiltin(specifier) || peers.includes(packageNameOf(specifier))) continue;
      const imported = declarationOf(specifier, file);
      files.add(join(imported));
      const path = posix.relative(posix.dirname(place), placeOf(imported)).replace(/\.d\.([cm]?)ts$/, '.$1js');
      text = `${text.slice(0, pos)} '${path.startsWith('../') ? path : `./${path}`}'${text.slice(end)}`;
    }
    mkdirSync(dirname(join(folder, place)), { recursive: true });
    writeFileSync(join(folder, place), text);
  }
  return [...files];
}
