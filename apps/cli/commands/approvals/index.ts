/** `gatehouse approvals`. */
import type { Command } from 'commander';
import { registerAnswer, registerList, registerShow } from './inbox.js';
import { register as registerSuggest } from './suggest.js';
import { registerTest } from './try.js';
import { registerWatch } from './watch.js';

export function register(approvals: Command): void {
  registerTest(
    approvals.command('test').description('say what would happen to a command, without running or recording it'),
  );
  registerList(approvals.command('list').description('list approvals'));
  registerShow(approvals.command('show').description('show one approval in full, with the change of a write'));
  registerAnswer(approvals.command('answer').description('answer an approval'));
  registerWatch(approvals.command('watch').description('answer approvals as they arrive'));
  registerSuggest(approvals.command('suggest').description('propose allowlist entries from what people approved'));
}
