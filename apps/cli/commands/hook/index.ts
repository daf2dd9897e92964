/** `gatehouse hook`. */
import type { Command } from 'commander';
import { connect } from '../../connection.js';
import { sayJson } from '../../output.js';
import { register as registerDoctor } from '../doctor.js';
import { answerHook } from './answer.js';
import { refuseRedirection } from '../../../../libs/hosts/environment/redirection.js';
import { hosts, sessionOf } from '../../../../libs/hosts/hosts.js';
import { registerInstall, registerUninstall, withHookOptions } from './install.js';
import { hostNames } from '../../../../libs/hosts/replies.js';
import { readPayload } from './stdio.js';

async function endSession(): Promise<void> {
  const payload = await readPayload();
  // One command serves every host, and only Gemini CLI's files differ from Claude Code's in what they can set.
  refuseRedirection(process.env.GEMINI_PROJECT_DIR ? 'gemini' : 'claude', payload);
  const session = sessionOf(payload);
  if (session) await connect('agent', { timeout: 3000 }).sessions.end(session);
  sayJson({});
}

export function register(hook: Command): void {
  registerInstall(hook.command('install').description("add the hook to a host's settings"));
  registerUninstall(hook.command('uninstall').description("take the hook out of a host's settings"));
  registerDoctor(hook.command('doctor').description('the same as "gatehouse doctor"'));
  for (const name of hostNames) {
    // The options are declared for the help alone: the hook reads its own, so that a bad one ends in a deny.
    withHookOptions(
      hook.command(name).description(`answer one tool call of ${hosts[name].title}, given on standard input`),
    )
      .option(
        '--timeout <seconds>',
        `the host's time-out, which the hook keeps well within (default: ${hosts[name].defaultTimeout})`,
      )
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => answerHook(name, process.argv.slice(4)));
  }
  hook
    .command('end-session')
    .description("end the grants of a host's session, given on standard input")
    .action(endSession);
}
