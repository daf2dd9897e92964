/** The `scripts` of a `package.json`. */
import { isRecord } from '../../guards/secrets/json.js';
import { shellQuote } from '../../shell-quote.js';
import { lineCounter } from '../lines.js';
import type { Manifest } from './manifest.js';

/** A package manager runs nothing from a file that it cannot parse. */
function scriptsIn(text: string): Map<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(text.trim());
    return new Map(Object.entries(isRecord(parsed) && isRecord(parsed.scripts) ? parsed.scripts : {}));
  } catch {
    return new Map();
  }
}

export function readPackageJson(text: string): Manifest {
  const scripts = scriptsIn(text);
  const lineAt = lineCounter(text, 1);
  const lineOf = (name: string) =>
    lineAt(Math.max(text.indexOf(`${JSON.stringify(name)}:`, text.indexOf('"scripts"')), 0));
  return {
    names: [...scripts.keys()],
    piecesOf(name, args) {
      if (!scripts.has(name)) return [];
      const passed = args.map((word) => ` ${word.known ? shellQuote(word.text) : word.text}`).join('');
      return [`pre${name}`, name, `post${name}`].flatMap((each) => {
        const script = scripts.get(each);
        return typeof script === 'string' ? { text: each === name ? script + passed : script, line: lineOf(each) } : [];
      });
    },
  };
}
