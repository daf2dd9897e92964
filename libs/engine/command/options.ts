/** Reads a program's arguments as getopt_long and its relatives do. */
import type { Word } from './invocation.js';
import { nameList } from './name-lists.js';

export interface OptionStyle {
  /** Options end at the first operand, as they do for `sudo` or `ssh`. */
  readonly stopAtOperand?: boolean;
  /** A unique prefix names a long option (`--rec`), as in GNU programs and git. */
  readonly abbreviations?: boolean;
  /** `-name` is one long option, not a cluster, as in Go's flag package. */
  readonly singleDash?: boolean;
}

export interface Option {
  /** The last name of its definition; for one that is not defined, the name as written. */
  readonly name: string;
  readonly value?: Word;
  /** The argument in which it was spelled. */
  readonly word: Word;
}

export class Options {
  readonly all: Option[] = [];
  readonly operands: Word[] = [];
  /** How many operands stand before `--`, if there is one. */
  separator: number | undefined;

  /** The last of these options that was given. */
  find(...names: string[]): Option | undefined {
    return this.all.findLast((option) => names.includes(option.name));
  }

  has(...names: string[]): boolean {
    return this.find(...names) !== undefined;
  }

  value(...names: string[]): Word | undefined {
    return this.find(...names)?.value;
  }

  values(...names: string[]): Word[] {
    return this.all.flatMap((option) => (option.value && names.includes(option.name) ? [option.value] : []));
  }
}

export type OptionReader = (args: readonly Word[]) => Options;

interface Definition {
  readonly name: string;
  readonly value: 'none' | 'required' | 'attached';
}

/**
 * Builds a reader from definitions such as `'r|R|recursive f|force C|directory= i|in-place?'`.
 * `=` takes a value; `?` takes one only when it is attached. An option that is not defined is a flag.
 */
export function optionReader(definitions: string, style: OptionStyle = {}): OptionReader {
  let table: Map<string, Definition> | undefined;

  return (args) => {
    const known = (table ??= define(definitions));
    const options = new Options();
    const rest = args.values();
    let open = true;
    const add = (word: Word, name: string, definition: Definition | undefined, attached: string | undefined) => {
      const following = () => (definition?.value === 'required' ? rest.next().value : undefined);
      const value = attached === undefined ? following() : { ...word, text: attached };
      options.all.push({ name: definition?.name ?? name, value, word });
    };

    for (const word of rest) {
      const { text } = word;
      if (!open || text.length < 2 || text[0] !== '-') {
        options.operands.push(word);
        if (style.stopAtOperand) open = false;
      } else if (text === '--') {
        options.separator = options.operands.length;
        open = false;
      } else if (text[1] === '-' || style.singleDash) {
        const equals = text.indexOf('=');
        const name = text.slice(text[1] === '-' ? 2 : 1, equals < 0 ? undefined : equals);
        const definition = known.get(name) ?? (style.abbreviations ? abbreviated(known, name) : undefined);
        add(word, name, definition, equals < 0 ? undefined : text.slice(equals + 1));
      } else {
        for (let at = 1; at < text.length; at++) {
          const definition = known.get(text.charAt(at));
          const takesRest = definition !== undefined && definition.value !== 'none';
          add(word, text.charAt(at), definition, (takesRest && text.slice(at + 1).replace(/^=(?=.)/, '')) || undefined);
          if (takesRest) break;
        }
      }
    }
    return options;
  };
}

function define(definitions: string): Map<string, Definition> {
  const table = new Map<string, Definition>();
  for (const entry of nameList(definitions)) {
    const value = entry.endsWith('=') ? 'required' : entry.endsWith('?') ? 'attached' : 'none';
    const names = (value === 'none' ? entry : entry.slice(0, -1)).split('|');
    const definition: Definition = { name: names.at(-1) ?? entry, value };
    for (const name of names) table.set(name, definition);
  }
  return table;
}

function abbreviated(table: Map<string, Definition>, prefix: string): Definition | undefined {
  const matches = new Set([...table].filter(([name]) => name.startsWith(prefix)).map(([, definition]) => definition));
  return matches.size === 1 ? [...matches][0] : undefined;
}
