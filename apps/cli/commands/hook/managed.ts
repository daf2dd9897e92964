/** `gatehouse hook install --managed` and `uninstall --managed`. */
import { spawnSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { isFile, reasonOf } from '#files';
import { decodeText } from '#files/text';
import {
  exposureOf,
  installManaged,
  locate,
  managedFiles,
  parsePin,
  pathsOn,
  pinFiles,
  platforms,
  programsIn,
  thisPlatform,
  uninstallManaged,
  type Host,
  type Machine,
  type ManagedFile,
  type ManagedHook,
  type Pin,
  type Platform,
  type Programs,
} from '#hosts';
import { present } from '../../output.js';
import { confirm, wantedPin, withoutSecrets, type PinOptions } from './new-pin.js';
import { stepsAfterPinning, stepsText } from './next-steps.js';
import { ownPrograms } from './program.js';

export interface MachineOptions {
  root?: string;
  platform?: Platform;
}

export interface ManagedOptions extends MachineOptions, PinOptions {
  ca?: string;
  node?: string;
  program?: string;
  onlyManagedHooks?: boolean;
}

export const machineOptions = (): Option[] => [
  new Option('--root <folder>', 'beneath this folder, as for an image'),
  new Option('--platform <name>', 'with --root or --print: for this platform (default: this one)').choices(platforms),
];

export const pinOptions = (): Option[] => [
  new Option('--print', 'print the files for a device manager, and write nothing').conflicts('root'),
  new Option('--url <url>', "the server (default: GATEHOUSE_URL, or else the pin's or your profile's)"),
  new Option('--key <key>', "an agent's key, or - for standard input (default: found as the server is)"),
  new Option('--tenant <id>', "in the place of a key: the tenant that takes the workload's token").conflicts('key'),
  new Option('--token-file <path>', 'the file that holds that token'),
  new Option('--proxy <url>', 'the proxy through which the hook reaches the server'),
  new Option('--proxy-bypass <hosts>', 'the hosts that it reaches without the proxy, as in NO_PROXY'),
  new Option('--ca <file>', 'further certificate authorities to trust, as PEM'),
  new Option('--state-folder <path>', "where each account's hook keeps its state (default: in its home folder)"),
  new Option('--node <path>', 'Node, on the machine that runs the hook'),
  new Option('--program <path>', 'Gatehouse, on that machine'),
  new Option('--only-managed-hooks', "keep Claude Code and Codex from running users' and projects' hooks"),
];

function machineOf({ root, platform = thisPlatform(), print }: MachineOptions & PinOptions): Machine {
  if (root === '') throw new Error('--root is empty. Name a folder, or leave it out to change this machine.');
  if (platform !== thisPlatform() && root === undefined && !print)
    throw new Error(`This machine does not run ${platform}. Add --root FOLDER, or --print.`);
  return { platform, root: root && resolve(root) };
}

/** Where a global install puts them. */
const usualPrograms: Record<Platform, Programs> = {
  linux: { node: '/usr/bin/node', gatehouse: '/usr/local/bin/gatehouse' },
  macos: { node: '/usr/local/bin/node', gatehouse: '/usr/local/bin/gatehouse' },
  windows: {
    node: 'C:\\Program Files\\nodejs\\node.exe',
    gatehouse: 'C:\\Program Files\\nodejs\\node_modules\\gatehouse-agent\\dist\\gatehouse.cjs',
  },
};

/** Those of an earlier install. The programs that build an image are seldom where the image has its own. */
function programsOfImage(machine: Machine): Programs | undefined {
  const script = locate(machine, pinFiles(machine.platform).script);
  if (machine.root === undefined || !isFile(script)) return undefined;
  const [node, gatehouse] = programsIn(readFileSync(script, 'utf8'));
  return node && gatehouse ? { node, gatehouse } : undefined;
}

function programsOf({ node, program }: ManagedOptions, machine: Machine): Programs {
  const { platform } = machine;
  for (const [option, path] of Object.entries({ node, program }))
    if (path !== undefined && (!pathsOn(platform).isAbsolute(path) || /["=\n]/.test(path)))
      throw new Error(`--${option} needs an absolute path on ${platform}, with no quotation mark or equals sign.`);
  const usual = programsOfImage(machine) ?? (platform === thisPlatform() ? ownPrograms() : usualPrograms[platform]);
  return { node: node ?? usual.node, gatehouse: program ?? usual.gatehouse };
}

/** Only the certificates, since a private key may be in the same file and the copy is for everyone to read. */
function certificatesIn(path: string): string {
  try {
    const found = decodeText(readFileSync(path)).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
    if (!found) throw new Error('it holds no certificate in PEM form');
    return found.map((pem) => new X509Certificate(pem.replace(/\s*[\r\n]\s*/g, '\n')).toString()).join('');
  } catch (error) {
    throw new Error(`--ca: cannot use ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}

/** A pin that cannot be read, or that somebody else may have written, is replaced. */
function presentPin(machine: Machine): Pin | undefined {
  const path = locate(machine, pinFiles(machine.platform).pin);
  try {
    return exposureOf(statSync(path), process.getuid?.()) ? undefined : parsePin(readFileSync(path));
  } catch {
    return undefined;
  }
}

function presentCertificates(machine: Machine): string | undefined {
  const path = locate(machine, pinFiles(machine.platform).certificates);
  if (!isFile(path)) return undefined;
  const exposure = exposureOf(statSync(path), process.getuid?.());
  if (exposure) throw new Error(`${path} ${exposure}, so no hook will use it. Replace it with --ca, or delete it.`);
  return readFileSync(path, 'utf8');
}

function trusts(certificates: string): boolean {
  const { NODE_EXTRA_CA_CERTS: path = '' } = process.env;
  return isFile(path) && readFileSync(path, 'utf8') === certificates;
}

/** Node reads further authorities only as it starts, and the server must be asked with those that the hook will have. */
function restartTrusting(certificates: string): void {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-'));
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') };
  writeFileSync(env.NODE_EXTRA_CA_CERTS, certificates);
  process.exitCode = spawnSync(process.execPath, process.argv.slice(1), { env, stdio: 'inherit' }).status ?? 1;
  rmSync(folder, { recursive: true });
}

function withRights<Result>(work: () => Result, orElse = ''): Result {
  try {
    return work();
  } catch (error) {
    const { code }: NodeJS.ErrnoException = Object((error as Error).cause ?? error);
    if (code !== 'EACCES' && code !== 'EPERM') throw error;
    const how = thisPlatform() === 'windows' ? 'in a terminal that runs as administrator' : 'as root, with sudo';
    throw new Error(`${(error as Error).message} Run this ${how}${orElse}.`, { cause: error });
  }
}

function printable({ path, mode, content }: ManagedFile) {
  return { path, mode: `0${mode.toString(8)}`, content: content.toString() };
}

export async function installPinned(command: Command, wanted: ManagedHook[], options: ManagedOptions): Promise<void> {
  const { ca, print, onlyManagedHooks } = options;
  const machine = machineOf(options);
  const { platform } = machine;
  const programs = programsOf(options, machine);
  const certificates = ca !== undefined ? certificatesIn(ca) : print ? undefined : presentCertificates(machine);
  if (onlyManagedHooks && !wanted.some(({ host }) => host.managed.onlyManagedHooks))
    throw new Error(`${wanted[0]?.host.title} has no setting for --only-managed-hooks; leave that out.`);
  if (certificates && !trusts(certificates)) return restartTrusting(certificates);

  const before = print ? undefined : presentPin(machine);
  const { pin, unchecked } = await confirm(await wantedPin(options, before));
  // That is where an admin keeps their own key.
  const isFromVariable = options.key === undefined && pin.key && pin.key === process.env.GATEHOUSE_KEY?.trim();
  if (unchecked && !print && isFromVariable && pin.key !== before?.key)
    throw new Error(
      `${unchecked} So GATEHOUSE_KEY may be a person's, and every account can read a pinned key. To pin it unchecked, give it with --key.`,
    );
  const deployment = { pin, programs, certificates, hooks: wanted.map((hook) => ({ ...hook, onlyManagedHooks })) };
  const summary = { hosts: wanted.map(({ host }) => host.name), platform, url: pin.url };
  const steps = () => stepsAfterPinning(machine, deployment, { print, unchecked });
  if (print) {
    const files = managedFiles(platform, { ...deployment, pin: withoutSecrets(pin) }).map(printable);
    const listing = files.map(
      ({ path, mode, content }) => `==> ${path} (mode ${mode}) <==\n${content.replaceAll('\r', '')}`,
    );
    return present(command, { ...summary, files, next_steps: steps() }, ({ next_steps }) =>
      [...listing, stepsText(next_steps)].join('\n'),
    );
  }
  const files = withRights(() => installManaged(machine, deployment), ', or use --print or --root');
  const changed = files.some((file) => file.changed);
  present(command, { ...summary, changed, files, next_steps: steps() }, ({ next_steps }) =>
    [
      `${changed ? 'Pinned the hook' : 'The hook is already pinned'} to ${pin.url} for ${wanted.map(({ host }) => host.title).join(', ')}.`,
      ...files.map((file) => `  ${file.changed ? 'wrote' : 'kept '} ${file.path}`),
      ...(pin.key ? ['Every account that can run the hook can read its key.'] : []),
      '',
      stepsText(next_steps),
    ].join('\n'),
  );
}

export function uninstallPinned(command: Command, from: readonly Host[], options: MachineOptions): void {
  const machine = machineOf(options);
  const files = withRights(() => uninstallManaged(machine, from));
  const paths = files.flatMap(({ path, changed }) => (changed ? path : []));
  present(command, { hosts: from.map(({ name }) => name), changed: paths.length > 0, files }, ({ changed }) =>
    changed
      ? [
          'Removed the pinned hook. Restart the agents.',
          ...paths.map((path) => `  ${existsSync(path) ? 'changed' : 'deleted'} ${path}`),
        ].join('\n')
      : `There is no Gatehouse hook in ${files.map(({ path }) => path).join(', ')}.`,
  );
}
