/** Not built yet. */
import type { Command } from 'commander';

export function register(command: Command): void {
  command.action(() => command.error('not built yet'));
}
