/** Looks up the tool that knows a program. */
import type { Shell } from '#contract';
import type { Tool } from '../program.js';
import { dialectTools } from './dialects.js';
import { platformTools } from './platforms.js';
import { unixTools } from './unix/index.js';

interface Registry {
  readonly named: Map<string, Tool>;
  readonly families: [RegExp, Tool][];
}

const registries: Partial<Record<Shell, Registry>> = {};

export function toolFor(program: string, shell: Shell = 'bash'): Tool | undefined {
  const { named, families } = (registries[shell] ??= register(shell));
  return named.get(program) ?? families.find(([pattern]) => pattern.test(program))?.[1];
}

/** A tool made for this shell wins over a general one of the same name. */
function register(shell: Shell): Registry {
  const all = [...dialectTools, ...platformTools, ...unixTools];
  const registry: Registry = { named: new Map(), families: [] };
  for (const tool of [...all.filter(({ shells }) => !shells), ...all.filter(({ shells }) => shells?.includes(shell))]) {
    for (const program of tool.programs) {
      if (typeof program === 'string') registry.named.set(program, tool);
      else registry.families.push([program, tool]);
    }
  }
  return registry;
}
