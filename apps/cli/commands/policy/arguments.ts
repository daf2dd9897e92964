/** What the policy commands take in common, and how a server's refusal of a file is reported. */
import { Option } from 'commander';
import { GatehouseError, type Client } from '#client';
import type { PolicyProblem } from '#contract';
import { PolicyRefused } from '../../policy-file.js';

export const fleetOption = (): Option =>
  new Option('--fleet <name>', "a fleet's layer (default: the key's own fleet, else the organisation's)");

/** Null for the organisation's layer. */
export const layerOf = async (client: Client, fleet: string | undefined): Promise<string | null> =>
  fleet ?? (await client.me()).key.fleet;

export const layerName = (fleet: string | null): string => (fleet === null ? 'the organisation' : `the fleet ${fleet}`);

/** A `catch` handler that lists a refused policy's errors under the file's name. */
export const refusedAs =
  (path: string, placed = (errors: PolicyProblem[]) => errors) =>
  (error: unknown): never => {
    const errors = error instanceof GatehouseError && error.status === 422 ? error.problem?.errors : undefined;
    throw errors ? new PolicyRefused(path, placed(errors.map((each) => ({ ...each, line: each.line ?? 1 })))) : error;
  };
