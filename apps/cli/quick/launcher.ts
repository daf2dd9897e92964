#!/usr/bin/env node
/** The installed program, built as CommonJS: even starting Node's ES module loader is too slow for a hook. */
import { failureReason, hostNames, isHostName, replies } from '../commands/hook/replies.js';
import { replyAndExit } from '../commands/hook/stdio.js';
import { runBundle } from './bundles.js';

const [command, subcommand, ...rest] = process.argv.slice(2);
const ownWords = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
const wantsHelp = ownWords.includes('--help') || ownWords.includes('-h');
const otherHookCommands = /^(?:install|uninstall|end-session|help|--help|-h)$/;

if (command === 'hook' && isHostName(subcommand) && !wantsHelp) {
  try {
    runBundle(`${__dirname}/quick/hook.js`, require);
  } catch (error) {
    replyAndExit(replies[subcommand].deny(failureReason(error)));
  }
} else if (command === 'hook' && !wantsHelp && !otherHookCommands.test(subcommand ?? '') && !process.stdin.isTTY) {
  // Some host may be calling, and this is the refusal that all of them understand.
  const reason = failureReason(`"gatehouse hook" needs one of these hosts: ${hostNames.join(', ')}.`);
  console.error(reason);
  replyAndExit({ decision: 'block', reason }, 2);
} else if (command === 'approvals' && subcommand === 'test' && !wantsHelp) {
  runBundle(`${__dirname}/quick/approvals-test.js`, require);
} else {
  void import('../bin.js');
}
