/** `gatehouse connect`: what `login`, `hook install` and `doctor` do, in one step. */
import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { Argument, type Command } from 'commander';
import type { Identity } from '#client';
import { rolesOf } from '#contract';
import { hostNamed, hosts, type Check } from '#hosts';
import { aligned, present } from '../output.js';
import { stepsText } from './hook/next-steps.js';
import { logIn, loginText, serverUrl, type Login, type LoginOptions } from './login/index.js';

interface Connection {
  ok: boolean;
  login: Login;
  hook: { host: string; file: string; next_steps: string[] };
  checks: Check[];
}

const program = process.argv[1] ?? '';

/** Runs another command of this program, and returns what it prints under `--json`. */
async function resultOf<Result>(args: string[]): Promise<Result> {
  // Without these, the checks prove the saved profile, which is all that an editor's agent will have.
  const env = { ...process.env, GATEHOUSE_URL: undefined, GATEHOUSE_KEY: undefined };
  const child = spawn(process.execPath, [program, ...args, '--json'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const result: Result & { error?: string } = JSON.parse((await text(child.stdout)) || '{"error": "no answer"}');
  if (result.error) throw new Error(`The key is saved, but "gatehouse ${args.join(' ')}" failed.`);
  return result;
}

function checkSurroundings(url: string): void {
  if (/[\\/]_npx[\\/]/.test(realpathSync(program))) {
    throw new Error(
      `This copy is in npx's cache, which npm may empty, and a hook that is gone blocks every call. Install it first: npm install --global --allow-remote=all ${url}/gatehouse-agent.tgz`,
    );
  }
  const other = serverUrl(process.env.GATEHOUSE_URL ?? '');
  if (other && other !== url)
    throw new Error(`GATEHOUSE_URL is ${other}, so an agent that is started here would not ask ${url}. Unset it.`);
}

/** With no agent's key, the hook would block every call. */
function checkRole({ key, person }: Identity): void {
  if (person ? person.agent_fleets.length > 0 : key.role === 'agent') return;
  const remedy = person
    ? "Ask an admin for the role developer, or for an agent's key."
    : `A hook needs an agent's key: issue one in the console, or with "gatehouse keys create NAME".`;
  throw new Error(`${key.name} has the role ${rolesOf(key).join(' and ')}. ${remedy} Nothing was changed.`);
}

function connectionText({ ok, login, hook, checks }: Connection): string {
  const { title } = hostNamed(hook.host);
  return [
    loginText(login),
    `The hook for ${title} is in ${hook.file}.`,
    '',
    aligned(checks.map(({ status, name, detail }) => [status.padEnd(4), name, detail])),
    '',
    `${ok ? 'This machine is connected.' : 'A check failed.'} ${stepsText(hook.next_steps)}`,
  ].join('\n');
}

export function register(command: Command): void {
  command
    .argument('<url>', 'the server')
    .addArgument(new Argument('<host>', 'the agent').choices(hosts.map(({ name }) => name)))
    .argument('[hook-options...]', 'after "--", options for "gatehouse hook install"')
    .option('--sso', "sign in through the organisation's provider, as a developer, and get a key that way")
    .option('--tenant <id>', 'the organisation, on a server that has several; implies --sso')
    .option('--fleet <name>', 'with --sso, the fleet of the new key')
    .option('--no-browser', 'only print the address to sign in at')
    .addHelpText('after', "\nOtherwise it asks for the agent's key, or reads it from a pipe or GATEHOUSE_KEY.")
    .action(async (given: string, host: string, hookOptions: string[], options: Omit<LoginOptions, 'agentKey'>) => {
      const url = serverUrl(given);
      const sso = options.sso ?? options.tenant !== undefined;
      if (options.fleet && !sso) throw new Error('--fleet needs --sso: a key that was issued has its fleet already.');
      if (hookOptions.includes('--managed'))
        throw new Error('A managed hook has no use for a profile. Run "gatehouse hook install --managed" instead.');
      checkSurroundings(url);
      const login = await logIn(url, { ...options, sso, agentKey: true }, checkRole);
      const hook = await resultOf<Connection['hook']>(['hook', 'install', host, ...hookOptions]);
      const { ok, checks } = await resultOf<Connection>(['doctor', host, '--file', hook.file]);
      const next_steps = hook.next_steps.filter((step) => !ok || !step.startsWith('Run "gatehouse doctor'));
      present(command, { ok, login, hook: { ...hook, next_steps }, checks }, connectionText);
      process.exitCode = ok ? 0 : 1;
    });
}
