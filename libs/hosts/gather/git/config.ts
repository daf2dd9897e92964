/** Reads a git configuration file as text. It follows no `include`. */
import { textIn } from '../disk.js';

/** By names such as `core.filemode` and `remote.origin.url`. */
export function configIn(path: string): Map<string, string> {
  const values = new Map<string, string>();
  let section = '';
  for (const line of (textIn(path) ?? '').split('\n').map((each) => each.trim())) {
    const [, name, subsection] = /^\[([\w.-]+)(?:\s+"(.*)")?\]/.exec(line) ?? [];
    if (name) section = subsection === undefined ? name.toLowerCase() : `${name.toLowerCase()}.${subsection}`;
    const [, key, inQuotes, bare = ''] = /^([\w-]+)\s*=\s*(?:"([^"]*)"|([^#;]*))/.exec(line) ?? [];
    if (key) values.set(`${section}.${key.toLowerCase()}`, inQuotes ?? bare.trim());
  }
  return values;
}
