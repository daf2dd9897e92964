/** `gatehouse run`: asks, waits for the approval, then runs exactly what was judged. */
import { Option, type Command } from 'commander';
import { ActionRefused, type Client, type Permit } from '#client';
import { envTypes, type Decision, type EnvType, type OutcomeReport } from '#contract';
import { forAnyServer, Gathering } from '#hosts';
import { connect, userAgentFor } from '../../connection.js';
import { requester } from '../../identity.js';
import { numberWhere, seconds } from '../../options.js';
import { deliverReport } from '../../outcome-report.js';
import { exitCodes, note, sayJson, wantsJson } from '../../output.js';
import { configFolder } from '../../profile.js';
import { exitAs, interruptible, runChild } from './child.js';
import { planInSandbox, planLocally, type Plan } from './plan.js';
import { withoutMonitoring } from './unmonitored.js';

interface RunOptions {
  sandbox?: boolean;
  local?: boolean;
  envType: EnvType;
  agent?: string;
  session?: string;
  justification?: string;
  requestedBy?: string;
  unattended?: boolean;
  timeout?: number;
  refusalCode?: number;
}

const exitCode = numberWhere(
  (code, text) => /^\d{1,3}$/.test(text) && code >= 1 && code <= 255,
  'an exit code from 1 to 255',
);

async function planOf(client: Client, words: string[], options: RunOptions): Promise<Plan> {
  if (words[0]?.trim() === '') throw new Error('No command was given. For example: gatehouse run -- make deploy');
  if (options.local) return planLocally(words, options.envType);
  const sandbox = await client.sandbox();
  if (options.sandbox || ['docker', 'singularity'].includes(sandbox.backend)) return planInSandbox(words, sandbox);
  if (sandbox.backend === 'local') return planLocally(words, options.envType);
  throw new Error(`The policy's backend is ${sandbox.backend}, which "gatehouse run" cannot start.`);
}

/** A sandbox without mounts has none of this machine's files. */
const gatheringFor = ({ action: { cwd } }: Plan, session: string | undefined): Gathering | undefined =>
  cwd === undefined
    ? undefined
    : new Gathering({ cwd, session, stateFolder: configFolder(), call: `run-${process.pid}` });

const announce = ({ reason, approval }: Decision) =>
  note(`gatehouse: ${reason}\ngatehouse: waiting for approval ${approval?.id} until ${approval?.expires_at}.`);

async function report(
  client: Client | undefined,
  decision: Decision | undefined,
  ending: Pick<OutcomeReport, 'status' | 'exit_code'>,
): Promise<void> {
  if (client && decision?.id) await deliverReport(client, { decision_id: decision.id, ...ending });
}

function refuse(error: unknown, { refusalCode }: RunOptions, asJson: boolean): void {
  const { kind, message, decision, approval } =
    error instanceof ActionRefused ? error : new ActionRefused('failed', (error as Error).message);
  const code = refusalCode ?? (kind === 'failed' ? 1 : exitCodes[kind === 'unanswered' ? 'ask' : 'deny']);
  if (asJson)
    sayJson({
      ran: false,
      refusal: kind,
      exit_code: code,
      reason: message,
      error: kind === 'failed' ? message : undefined,
      ...withoutMonitoring({ decision, approval }),
    });
  note(`gatehouse: refused (${kind}), the command was not run. ${message}`);
  process.exitCode = code;
}

export function register(command: Command): void {
  // What follows the program's name is the program's, even `--version`.
  command.parent?.enablePositionalOptions();
  command
    .passThroughOptions()
    .argument('<command...>', 'after "--": a program and its arguments, or one quoted command line for bash')
    .option('--sandbox', "run it in the policy's sandbox (the default when terminal.backend is docker or singularity)")
    .addOption(new Option('--local', 'run it here, whatever the backend').conflicts('sandbox'))
    .addOption(
      new Option('--env-type <type>', 'what "here" is, if the key may claim it').choices(envTypes).default('local'),
    )
    .option('--agent <name>', 'who asks, for the log')
    .option('--session <id>', 'the session whose grants apply')
    .option('--justification <text>', 'why it is needed, for the approver')
    .option('--requested-by <person>', 'on whose behalf (default: who is signed in, or else this account)')
    .option('--unattended', "nobody can answer: let the policy's unattended_mode settle an ask")
    .option('--timeout <seconds>', 'stop waiting for the approval (default: when it expires)', seconds)
    .option('--refusal-code <code>', 'exit with this whenever Gatehouse kept the command from running', exitCode)
    .option('--json', "print the outcome as JSON, and the command's output on standard error")
    .addHelpText(
      'after',
      "\nThe exit code is the command's own. If it was not run: 3 refused, 2 not answered in time, 1 no verdict.",
    )
    .action(async (words: string[], options: RunOptions) => {
      const asJson = wantsJson(command);
      const { agent, session, requestedBy: requested_by = requester(), unattended, timeout } = options;
      let client: Client | undefined;
      let plan: Plan;
      let permit: Permit;
      let gathering: Gathering | undefined;
      try {
        client = forAnyServer(connect('agent', { timeout: 15_000, userAgent: userAgentFor('run') }));
        const { guard } = client;
        plan = await planOf(client, words, options);
        gathering = gatheringFor(plan, session);
        const [gathered] = (await gathering?.requestsFor([plan.action])) ?? [];
        const justification = options.justification?.slice(0, 4096).toWellFormed();
        const request = {
          action: plan.action,
          ...gathered,
          env_type: plan.envType,
          justification,
          agent,
          session,
          requested_by,
          unattended,
        };
        permit = await interruptible((signal) =>
          guard(request, { signal, wait: timeout && timeout * 1000, withdraw: true, onAsk: announce }),
        );
      } catch (error) {
        refuse(error, options, asJson);
        return report(client, error instanceof ActionRefused ? error.decision : undefined, { status: 'skipped' });
      }
      await gathering?.start();
      const exit = await runChild(plan.argv, ['inherit', asJson ? 2 : 'inherit', 'inherit']);
      gathering?.end();
      if (exit.error) note(`gatehouse: ${exit.error}`);
      if (asJson)
        sayJson({
          ran: !exit.error,
          exit_code: exit.code,
          signal: exit.signal,
          error: exit.error,
          ...withoutMonitoring(permit),
        });
      const status = exit.error ? 'skipped' : exit.code === 0 ? 'ran' : 'failed';
      await report(client, permit.decision, { status, exit_code: exit.error ? undefined : exit.code });
      exitAs(exit);
    });
}
