/** The policy that an import from Hermes is writing, and its account of what became of each key. */
import { stringify } from 'yaml';
import { compileLayer } from '../compile.js';
import { Reporter, secretName, secretValues } from '../import/report.js';
import type { Place, Written } from '../problem.js';

const toYaml = (value: unknown): string =>
  stringify(value, { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0 });

const nested = (path: string, value: unknown): unknown =>
  path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);

export class Draft extends Reporter {
  private readonly values = new Map<string, unknown>();

  constructor(private readonly variables: ReadonlyMap<string, Written<string>>) {
    super(secretValues([...variables].map(([name, { value }]) => [name, value])));
  }

  has(path: string): boolean {
    return this.values.has(path);
  }

  /** Sets a key, unless a policy could not hold that value. */
  set(path: string, value: unknown, from: Place): boolean {
    if (!this.accepts(path, value, from)) return false;
    this.values.set(path, value);
    this.note('mapped', from, `${path}: ${JSON.stringify(value)}`);
    return true;
  }

  /** Adds an entry to a list, unless a policy could not hold it. */
  add(path: string, entry: string, from: Place): boolean {
    if (!this.accepts(path, [entry], from)) return false;
    this.append(path, [entry]);
    this.note('mapped', from, `${path}: ${JSON.stringify(entry)}`);
    return true;
  }

  /** For entries that the caller has checked and reports itself. */
  append(path: string, entries: readonly unknown[]): void {
    const earlier = this.values.get(path);
    this.values.set(path, [...new Set<unknown>([...(Array.isArray(earlier) ? earlier : []), ...entries])]);
  }

  /** Fills in `${VAR}` as Hermes does, but never with a secret. Undefined when that leaves a gap and no `filler`. */
  expand(text: string, from: Place, filler?: string): string | undefined {
    const gaps: string[] = [];
    const expanded = text.replace(/\$\{(?:env:)?(\w+)\}/g, (reference, name: string) => {
      const value = name === 'HOME' ? '~' : secretName.test(name) ? undefined : this.variables.get(name)?.value;
      if (value === undefined) gaps.push(reference);
      return value ?? filler ?? '';
    });
    if (gaps.length === 0) return expanded;
    const outcome = filler === undefined ? 'the entry is left out' : `it became ${filler}`;
    this.note(
      'differs',
      from,
      `${gaps.join(', ')} is a secret or is not in .env, and a policy has no variables: ${outcome}`,
    );
    return filler === undefined ? undefined : expanded;
  }

  override toString(): string {
    const root = new Map<string, unknown>();
    for (const [path, value] of this.values) {
      const keys = path.split('.');
      const last = keys.pop() ?? path;
      keys.reduce(sectionOf, root).set(last, value);
    }
    return `# A Gatehouse policy, imported from Hermes.\n${toYaml(root)}`;
  }

  private accepts(path: string, value: unknown, from: Place): boolean {
    const source = toYaml(nested(path, value));
    const compiled = compileLayer({ source }, 'org');
    const holdsSecret = this.secrets.some((secret) => source.includes(secret));
    if (compiled.ok && !holdsSecret) return true;
    const why = holdsSecret || compiled.ok ? 'it holds a secret from .env' : compiled.errors[0]?.message;
    this.note('differs', from, `left out: ${why}`);
    return false;
  }
}

function sectionOf(parent: Map<string, unknown>, key: string): Map<string, unknown> {
  const existing = parent.get(key);
  const section = existing instanceof Map ? existing : new Map<string, unknown>();
  parent.set(key, section);
  return section;
}
