/** What the policy commands take in common, and how a server's refusal of a file is reported. */
import { InvalidArgumentError, Option } from 'commander';
import { GatehouseError, type Client } from '#client';
import { PolicyRefused } from '../../policy-file.js';

export const fleetOption = (): Option =>
  new Option('--fleet <name>', "a fleet's layer (default: the key's own fleet, else the organisation's)");

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

export function days(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Expected a number of days above 0.');
  return Number(text);
}

/** Null for the organisation's layer. */
export const layerOf = async (client: Client, fleet: string | undefined): Promise<string | null> =>
  fleet ?? (await client.me()).key.fleet;

export const layerName = (fleet: string | null): string => (fleet === null ? 'the organisation' : `the fleet ${fleet}`);

/** A `catch` handler that lists a refused policy's errors under the file's name. */
export const refusedAs =
  (path: string) =>
  (error: unknown): never => {
    const errors = error instanceof GatehouseError && error.status === 422 ? error.problem?.errors : undefined;
    throw errors
      ? new PolicyRefused(
          path,
          errors.map((each) => ({ ...each, line: each.line ?? 1 })),
        )
      : error;
  };

/** Repeated, or with commas. An option that took several words would swallow the file that follows it. */
export const someOf =
  (choices: readonly string[]) =>
  (text: string, earlier: string[] = []): string[] => {
    const given = text.split(',').map((word) => word.trim());
    if (given.every((word) => choices.includes(word))) return [...earlier, ...given];
    throw new InvalidArgumentError(`Expected one or more of ${choices.join(',')}.`);
  };
