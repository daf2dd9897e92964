/** How a cmdlet is described: its parameters, and what it does unless it is a dry run. */
import { sourcesOf, type Invocation, type Word } from '../../invocation.js';
import { parameterReader, type Parameters } from '../../powershell/parameters.js';
import type { Program, Report } from '../../program.js';

export type Inspect = (parameters: Parameters, report: Report, invocation: Invocation) => void;

/** `definitions` is as `parameterReader` takes it. */
export function cmdlet(names: string, definitions: string, inspect: Inspect, readOnly = false): Program {
  const read = parameterReader(definitions);
  return {
    names,
    inspect(invocation, report) {
      const parameters = read(invocation.args);
      if (!parameters.has('whatif', '?')) inspect(parameters, report, invocation);
    },
    readOnly: ({ args }) => readOnly || read(args).has('whatif', '?'),
  };
}

/** The programs whose output reaches this one, through the pipeline or through these of its arguments. */
export const upstreamOf = ({ input }: Invocation, words: readonly Word[] = []): readonly Invocation[] =>
  words.length > 0 ? words.flatMap(({ from }) => from ?? []) : (sourcesOf(input) ?? []);

export const narrows = ({ program }: Invocation): boolean =>
  program === 'where-object' || program === 'select-object' || program === 'findstr' || program === 'find';
