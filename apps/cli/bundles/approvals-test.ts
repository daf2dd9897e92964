/** The entry of the dry run's bundle. */
import type { Command } from 'commander';
import { registerTest } from '../commands/approvals/try.js';
import { main } from '../main.js';

const register = (approvals: Command) => registerTest(approvals.command('test'));

void main(process.argv, { approvals: { summary: '', load: async () => ({ register }) } });
