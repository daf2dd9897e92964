/** `gatehouse limits`: what the operator allows the caller's tenant. */
import type { Command } from 'commander';
import { limitRows } from '#contract';
import { connect } from '../connection.js';
import { present, table } from '../output.js';

export function register(command: Command): void {
  command.action(async () => {
    present(command, await connect().limits(), (limits) =>
      table(limitRows(limits), { WHAT: 'name', LIMIT: ({ limit }) => limit ?? 'none', 'IN USE': 'used' }),
    );
  });
}
