/** `gatehouse hook`. */
import { Option, type Command } from 'commander';
import { callerByEnvironment, hosts, sessionOf } from '#hosts';
import { connect } from '../../connection.js';
import { sayJson } from '../../output.js';
import { register as registerDoctor } from '../doctor.js';
import { answerHook } from './answer.js';
import { endCall, sendReport } from './end-call.js';
import { registerInstall, registerUninstall, withHookOptions } from './install.js';
import { secureEnvironment } from './redirection.js';
import { readPayload } from './stdio.js';

async function endSession(): Promise<void> {
  const payload = await readPayload();
  secureEnvironment([callerByEnvironment()], payload);
  const session = sessionOf(payload);
  if (session) await connect('agent', { timeout: 3000 }).sessions.end(session);
  sayJson({});
}

/** The start script of a pinned hook adds it. */
const pinOption = () => new Option('--pin <file>').hideHelp();

export function register(hook: Command): void {
  registerInstall(hook.command('install').description("add the hook to a host's settings"));
  registerUninstall(hook.command('uninstall').description("take the hook out of a host's settings"));
  registerDoctor(hook.command('doctor').description('the same as "gatehouse doctor"'));
  for (const host of hosts) {
    // The options are declared for the help alone: the hook reads its own, so that a bad one ends in a deny.
    withHookOptions(
      hook.command(host.name).description(`answer one tool call of ${host.title}, given on standard input`),
    )
      .option(
        '--timeout <seconds>',
        `the host's time-out, which the hook keeps well within (default: ${host.beforeCall.defaultTimeout})`,
      )
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => answerHook(host, process.argv.slice(4)));
  }
  hook
    .command('end-call [host]')
    .description('report how a tool call ended, given on standard input')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => endCall(process.argv.slice(4)));
  hook.command('send-report', { hidden: true }).addOption(pinOption()).action(sendReport);
  hook
    .command('end-session')
    .description("end a host's session, with its grants and waiting requests, given on standard input")
    .addOption(pinOption())
    .action(endSession);
}
