/** `gatehouse hook install` and `uninstall`. */
import { resolve } from 'node:path';
import { Argument, Option, type Command } from 'commander';
import { shellJoin } from '#engine/shell-quote';
import { hostNamed, hosts, install, readSettings, SettingsFile, uninstall, type Host, type ManagedHook } from '#hosts';
import { seconds } from '../../options.js';
import { note, present } from '../../output.js';
import { ownKeyText, saveOwnAgentKey } from '../../own-agent-key.js';
import { readProfile } from '../../profile.js';
import { installPinned, machineOptions, pinOptions, uninstallPinned, type ManagedOptions } from './managed.js';
import { stepsText } from './next-steps.js';
import { programCommand } from './program.js';

interface Where extends ManagedOptions {
  managed?: boolean;
  project?: boolean;
  file?: string;
}

interface InstallOptions extends Where {
  timeout?: number;
  agent?: string;
  requestedBy?: string;
  unattended?: boolean;
  resolve: boolean;
  files: boolean;
  afterCalls?: boolean;
}

/** Room for the default policy's five minutes of waiting. */
const usualTimeout = 330;

function fileOf({ title, settings: { files } }: Host, { project, file }: Where): string {
  if (project && !files.project) throw new Error(`${title} has no settings for a project; leave out --project.`);
  return resolve(file ?? (project && files.project ? files.project : files.user()));
}

function stepsLeft({ name, settings: layout }: Host, path: string, { project, file: named }: Where): string[] {
  const file = new SettingsFile(path);
  const offSwitch = layout.offSwitch?.(file.settings());
  const steps = [
    file.warning(layout.readsComments),
    offSwitch && `Change "${offSwitch}" in that file: it keeps the hook from running.`,
    !readProfile()?.agent_key &&
      !process.env.GATEHOUSE_TENANT &&
      'Run "gatehouse login", as a developer or with an agent key, or give the agent GATEHOUSE_URL and GATEHOUSE_KEY. Without a key every call is blocked.',
    project && 'Have everyone who uses this project put "gatehouse" on their PATH.',
    ...layout.nextSteps(path, readSettings),
    `Run "gatehouse doctor ${shellJoin(named ? [name, '--file', path] : [name])}".`,
  ];
  return steps.filter((step) => typeof step === 'string');
}

/** A failure is only told: the hook is installed either way, and the steps that are left name the key. */
async function getAgentKey(): Promise<void> {
  const profile = readProfile();
  if (!profile?.sign_in || profile.agent_key) return;
  await saveOwnAgentKey(profile).then(
    (issued) => issued && note(ownKeyText(issued)),
    ({ message }: Error) => note(`Could not get a key for this machine's agents. ${message}`),
  );
}

const withPlace = (command: Command): Command =>
  command
    .addArgument(
      new Argument('[host]', 'the agent (default with --managed: all)').choices(hosts.map(({ name }) => name)),
    )
    .option('--project', "this folder's settings, not your own")
    .addOption(new Option('--file <path>', 'this settings file').conflicts('project'))
    .addOption(
      new Option('--managed', "the administrator's settings, pinned to one server and key").conflicts([
        'project',
        'file',
      ]),
    );

/** Without `--managed` these would be passed over, and the person would believe them in force. */
function withManagedOptions(command: Command, options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup('With --managed:'));
  return command.hook('preAction', () => {
    const given = options.find((option) => command.getOptionValue(option.attributeName()) !== undefined);
    if (given && !command.getOptionValue('managed')) throw new Error(`${given.long} needs --managed.`);
  });
}

function oneHost(name: string | undefined): Host {
  if (name === undefined) throw new Error(`Name a host: ${hosts.map((host) => host.name).join(', ')}.`);
  return hostNamed(name);
}

const managedHosts = (name: string | undefined): readonly Host[] => (name === undefined ? hosts : [hostNamed(name)]);

function hookFor(host: Host, options: InstallOptions): ManagedHook {
  const longest = host.settings.timeout.max ?? 86_400;
  const timeout = Math.ceil(options.timeout ?? Math.min(usualTimeout, longest));
  if (timeout > longest) throw new Error(`--timeout: ${host.title} waits for at most ${longest} seconds.`);
  const flags = [
    options.agent ? ['--agent', options.agent] : [],
    options.requestedBy ? ['--requested-by', options.requestedBy] : [],
    options.unattended ? '--unattended' : [],
    options.resolve ? [] : '--no-resolve',
    options.files ? [] : '--no-files',
  ];
  return { host, timeout, options: flags.flat(), afterCalls: options.afterCalls };
}

export const withHookOptions = (command: Command): Command =>
  command
    .option('--agent <name>', "the agent's name in the log (default: HOST@MACHINE)")
    .option('--requested-by <person>', 'on whose behalf it asks (default: who is signed in, or else this account)')
    .option('--unattended', 'nobody can answer, so never wait for an approval')
    .option('--no-resolve', 'do not look up the addresses of URLs')
    .option('--no-files', 'do not send the text of scripts, or of files that are written');

export function registerInstall(command: Command): void {
  withHookOptions(withPlace(command))
    .option(
      '--timeout <seconds>',
      `how long the host waits for the hook, and so for an approval (default: ${usualTimeout})`,
      seconds,
    )
    .option('--after-calls', 'report how each call ended (the default)')
    .option('--no-after-calls', 'do not, so that no discrepancy can be found')
    .action(async (name: string | undefined, options: InstallOptions) => {
      if (options.managed)
        return installPinned(
          command,
          managedHosts(name).map((host) => hookFor(host, options)),
          options,
        );
      const { host, ...hook } = hookFor(oneHost(name), options);
      const file = fileOf(host, options);
      // A project's settings are shared, so they cannot name this machine's folders.
      const changed = install(host, file, { ...hook, program: options.project ? 'gatehouse' : programCommand() });
      await getAgentKey();
      present(
        command,
        { host: name, file, changed, timeout: hook.timeout, next_steps: stepsLeft(host, file, options) },
        ({ next_steps }) =>
          `${changed ? 'Installed the hook' : 'The hook is already installed'} for ${host.title} in ${file}.\n\n${stepsText(next_steps)}`,
      );
    });
  withManagedOptions(command, [...machineOptions(), ...pinOptions()]);
}

export function registerUninstall(command: Command): void {
  withManagedOptions(withPlace(command), machineOptions()).action((name: string | undefined, where: Where) => {
    if (where.managed) return uninstallPinned(command, managedHosts(name), where);
    const host = oneHost(name);
    const file = fileOf(host, where);
    present(command, { host: name, file, changed: uninstall(host, file) }, ({ changed }) =>
      changed ? `Removed the hook from ${file}. Restart ${host.title}.` : `There is no Gatehouse hook in ${file}.`,
    );
  });
}
