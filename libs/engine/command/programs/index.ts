/** Looks up the program that knows a program. */
import type { Shell } from '#contract';
import type { Program } from '../program.js';
import { dialectPrograms } from './dialects.js';
import { platformPrograms } from './platforms.js';
import { unixPrograms } from './unix/index.js';

interface Registry {
  readonly named: Map<string, Program>;
  readonly families: [RegExp, Program][];
}

const registries: Partial<Record<Shell, Registry>> = {};

export function findProgram(program: string, shell: Shell = 'bash'): Program | undefined {
  const { named, families } = (registries[shell] ??= register(shell));
  return named.get(program) ?? families.find(([pattern]) => pattern.test(program))?.[1];
}

/** A program made for this shell wins over a general one of the same name. */
function register(shell: Shell): Registry {
  const all = [...dialectPrograms, ...platformPrograms, ...unixPrograms];
  const registry: Registry = { named: new Map(), families: [] };
  for (const tool of [...all.filter(({ shells }) => !shells), ...all.filter(({ shells }) => shells?.includes(shell))]) {
    for (const program of tool.programs) {
      if (typeof program === 'string') registry.named.set(program, tool);
      else registry.families.push([program, tool]);
    }
  }
  return registry;
}
