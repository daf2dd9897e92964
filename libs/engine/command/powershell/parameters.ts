/** Binds a cmdlet's arguments to its parameters, as PowerShell does: any letter case, any prefix, or by position. */
import type { Word } from '../invocation.js';

/** A word as the PowerShell reader makes it. From another shell these marks are absent. */
export interface Argument extends Word {
  /** It was quoted or computed, so it is a value even if it starts with a dash. */
  readonly isValue?: boolean;
  /** It follows a comma, and belongs with the argument before it. */
  readonly continues?: boolean;
}

export class Parameters {
  private readonly bound = new Map<string, { word: Word; values: Word[] }>();

  /** The word that gave this parameter, unless it is a switch set to `$false`. */
  find(name: string): Word | undefined {
    const { word, values = [] } = this.bound.get(name) ?? {};
    return word?.text.includes(':') && isFalse(values[0]) ? undefined : word;
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.find(name) !== undefined);
  }

  values(...names: string[]): Word[] {
    return names.flatMap((name) => this.bound.get(name)?.values ?? []);
  }

  value(name: string): Word | undefined {
    return this.bound.get(name)?.values[0];
  }

  isBound(name: string): boolean {
    return this.bound.has(name);
  }

  bind(name: string, word: Word, values: readonly Word[]): void {
    const entry = this.bound.get(name) ?? { word, values: [] };
    for (const value of values) entry.values.push(value);
    this.bound.set(name, entry);
  }
}

export const isFalse = (word: Word | undefined): boolean => /^(?:\$?false|0)$/i.test(word?.text ?? '');

const common =
  'whatif|wi confirm|cf force verbose debug erroraction|ea= errorvariable|ev= warningaction|wa= outvariable|ov= ?';
const parameter = /^[-\u2013\u2014]([a-z?]\w*)(?::(.*))?$/is;

/**
 * Builds a binder from definitions such as `'path|literalpath@ filter= recurse'`: `=` takes a value, and `@` takes
 * one by name or by position, in the order given. Where a prefix is ambiguous the earliest definition wins.
 * Values left over are bound to `rest`.
 */
export function parameterReader(definitions: string): (args: readonly Argument[]) => Parameters {
  let table: { names: string[]; takes: string | undefined }[] | undefined;

  return (args) => {
    table ??= `${definitions} ${common}`.split(' ').map((entry) => ({
      names: entry.replace(/[=@]$/, '').split('|'),
      takes: /[=@]$/.exec(entry)?.[0],
    }));
    const parameters = new Parameters();
    const positional: Word[][] = [];
    const groups = grouped(args).values();

    for (const group of groups) {
      const [word, ...more] = group;
      const [, spelled, attached] = (word && !word.isValue && parameter.exec(word.text)) || [];
      if (!word || spelled === undefined) {
        positional.push(group);
        continue;
      }
      const prefix = spelled.toLowerCase();
      const definition =
        table.find(({ names }) => names.includes(prefix)) ??
        table.find(({ names }) => names.some((name) => name.startsWith(prefix)));
      const following = () => (definition?.takes || attached === '' ? groups.next().value : undefined) ?? [];
      parameters.bind(
        definition?.names[0] ?? prefix,
        word,
        attached ? [{ ...word, text: attached }, ...more] : following(),
      );
    }

    const open = table.filter(({ names, takes }) => takes === '@' && !parameters.isBound(names[0] ?? ''));
    positional.forEach((group, at) => group[0] && parameters.bind(open[at]?.names[0] ?? 'rest', group[0], group));
    return parameters;
  };
}

function grouped(args: readonly Argument[]): Argument[][] {
  const groups: Argument[][] = [];
  for (const arg of args) {
    if (arg.continues && groups.length > 0) groups.at(-1)?.push(arg);
    else groups.push([arg]);
  }
  return groups;
}
