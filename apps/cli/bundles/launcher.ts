#!/usr/bin/env node
/** The installed program, built as CommonJS: even starting Node's ES module loader is too slow for a hook. */
import { failureReason } from '#hosts';
import { writeReply } from '../commands/hook/stdio.js';
import { runBundle } from './run-bundle.js';

/** Each host's deny, with `REASON` for its reason. The build copies them in, so that they need nothing else to load. */
declare const DENY_TEMPLATES: Record<string, object>;

const hostNames = Object.keys(DENY_TEMPLATES);
const denyOf = (host: string, reason: string): object =>
  JSON.parse(JSON.stringify(DENY_TEMPLATES[host]), (_, value) => (value === 'REASON' ? reason : value));

const [command, subcommand = '', ...rest] = process.argv.slice(2);
const ownWords = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
const wantsHelp = ownWords.includes('--help') || ownWords.includes('-h');
const otherHookCommands = /^(?:install|uninstall|doctor|end-session|help|--help|-h)$/;

if (command === 'hook' && hostNames.includes(subcommand) && !wantsHelp) {
  try {
    runBundle(`${__dirname}/bundles/hook.js`, require);
  } catch (error) {
    const reason = failureReason(error);
    writeReply(denyOf(subcommand, reason), reason);
    process.exit(0);
  }
} else if (command === 'hook' && ['end-call', 'send-report'].includes(subcommand) && !wantsHelp) {
  runBundle(`${__dirname}/bundles/end-call.js`, require);
} else if (command === 'hook' && !wantsHelp && !otherHookCommands.test(subcommand) && !process.stdin.isTTY) {
  // Some host may be calling, and this is the refusal that all of them understand.
  const reason = failureReason(`"gatehouse hook" needs one of these hosts: ${hostNames.join(', ')}.`);
  console.error(reason);
  writeReply({ decision: 'block', reason }, reason);
  process.exit(2);
} else if (command === 'offline' && subcommand === 'keep-syncing') {
  runBundle(`${__dirname}/bundles/keep-syncing.js`, require);
} else if (command === 'approvals' && subcommand === 'test' && !wantsHelp) {
  runBundle(`${__dirname}/bundles/approvals-test.js`, require);
} else {
  void import('../bin.js');
}
