/** The fleet benchmark's command line. docs/performance.md describes it. */
import { parseArgs } from 'node:util';

const parts = ['compare', 'capacity'];

export function readOptions() {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commands: text,
      rate: text,
      seconds: text,
      rounds: text,
      tenants: text,
      keys: text,
      rules: text,
      sinks: text,
      processes: text,
      p99: text,
      profile: text,
    },
  });
  const unknown = positionals.find((name) => !parts.includes(name));
  if (unknown) throw new Error(`There is no part "${unknown}". There are: ${parts.join(', ')}.`);

  function whole(name: keyof typeof values, usual: number, least = 1, most = Infinity) {
    const value = Number(values[name] ?? usual);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new Error(`--${name}: expected a whole number from ${least}${most < Infinity ? ` to ${most}` : ''}.`);
  }
  const tenants = whole('tenants', 200);
  return {
    ...values,
    parts: positionals.length > 0 ? positionals : parts,
    rate: values.rate === undefined ? undefined : whole('rate', 0),
    seconds: whole('seconds', 10),
    rounds: whole('rounds', 3),
    tenants,
    keys: whole('keys', tenants * 25, tenants),
    rules: whole('rules', 100),
    sinks: whole('sinks', 1, 0, tenants),
    p99: whole('p99', 100),
  };
}
