/** The files that a patch in the `*** Begin Patch` format would change. */

export interface PatchTarget {
  readonly operation: 'write' | 'delete';
  readonly path: string;
  /** The lines that it adds. */
  readonly content?: string;
  /** The lines that it removes, unless it gives the whole file. */
  readonly replaces?: string;
}

/** As lenient as the most lenient host, so that none applies a header that was not seen here. */
const header = /^\s*\*{3}\s*(add file|update file|delete file|move file|move to)\s*:(.*)$/is;

export function patchTargets(patch: string): PatchTarget[] {
  const targets: { operation: PatchTarget['operation']; path: string; added: string[]; removed?: string[] }[] = [];
  const touch = (operation: PatchTarget['operation'], path: string, isWhole = false) =>
    targets.push({ operation, path: path.trim(), added: [], removed: isWhole ? undefined : [] });

  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path = ''] = header.exec(line) ?? [];
    switch (verb?.toLowerCase()) {
      case undefined:
        if (line.startsWith('+')) targets.at(-1)?.added.push(line.slice(1));
        if (line.startsWith('-')) targets.at(-1)?.removed?.push(line.slice(1));
        break;
      case 'add file':
        touch('write', path, true);
        break;
      case 'delete file':
        touch('delete', path);
        break;
      case 'move file': {
        const [from = '', ...to] = path.split('->');
        touch('delete', from);
        touch('write', to.join('->'));
        break;
      }
      default:
        touch('write', path);
    }
  }
  return targets
    .filter(({ path }) => path !== '')
    .map(({ added, removed, ...target }) =>
      added.length > 0 || removed?.length
        ? { ...target, content: added.join('\n'), replaces: removed?.join('\n') }
        : target,
    );
}
