/** Reads the arguments of a Windows program, whose switches start with a slash and ignore letter case. */
import { withText, type Invocation, type Word } from '../../invocation.js';
import type { Program, Report } from '../../program.js';

export class Switches {
  readonly operands: Word[] = [];
  private readonly given = new Map<string, { word: Word; value: Word | undefined }>();

  /** `valued` lists the switches whose value is the next argument. `dashes` is for programs that also take `-x`. */
  constructor(args: readonly Word[], valued: readonly string[] = [], dashes = true) {
    const rest = args.values();
    for (const word of rest) {
      // Git Bash users double the slash to keep it from being taken for a path.
      const [, spelled, attached] =
        /^(?:\/\/?|-{1,2})([a-z?][\w-]*(?:\/[a-z?][\w-]?)*)(?:[:=](.*))?$/is.exec(word.text) ?? [];
      const names = spelled?.toLowerCase().split('/') ?? [];
      if (
        spelled === undefined ||
        (!dashes && word.text[0] === '-') ||
        (names.length > 1 && (names[0]?.length ?? 0) > 2)
      ) {
        this.operands.push(word);
        continue;
      }
      for (const name of names) {
        const value =
          attached === undefined ? (valued.includes(name) ? rest.next().value : undefined) : withText(word, attached);
        this.given.set(name, { word, value });
      }
    }
  }

  find(...names: string[]): Word | undefined {
    return names.map((name) => this.given.get(name)?.word).find(Boolean);
  }

  has(...names: string[]): boolean {
    return this.find(...names) !== undefined;
  }

  value(name: string): Word | undefined {
    return this.given.get(name)?.value;
  }

  /** The operands in lower case, as one text, for programs whose subcommands are phrases. */
  get phrase(): string {
    return this.operands
      .slice(0, 32)
      .map(({ text }) => text.toLowerCase())
      .join(' ');
  }
}

interface Traits extends Pick<Program, 'shells'> {
  readonly valued?: readonly string[];
  readonly dashes?: boolean;
  /** Matches the operands of the uses that change nothing. */
  readonly queries?: RegExp;
}

export function windowsProgram(
  names: string,
  inspect: (switches: Switches, report: Report, invocation: Invocation) => void,
  { valued, dashes, queries, shells }: Traits = {},
): Program {
  return {
    names,
    shells,
    inspect(invocation, report) {
      const switches = new Switches(invocation.args, valued, dashes);
      if (!switches.has('?', 'help')) inspect(switches, report, invocation);
    },
    readOnly: ({ args }) => queries?.test(new Switches(args, valued, dashes).phrase) ?? false,
  };
}
