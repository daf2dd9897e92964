/** What is left for a person to do after `hook install`. */
import { Proxies } from '#client/network';
import {
  locate,
  networkAdvice,
  pinFiles,
  SettingsFile,
  whyProgramReplaceable,
  type Deployment,
  type Machine,
  type Pin,
} from '#hosts';
import { keyPlaceholder, passwordPlaceholder, withoutSecrets } from './new-pin.js';

export const stepsText = (steps: readonly string[]): string =>
  ['Still to do:', ...steps.map((step, at) => `  ${at + 1}. ${step}`)].join('\n');

/** The variables with which the install has reached the server, and which the hook will not have. */
function unpinnedVariables(pin: Pin, hasCertificates: boolean): (string | false | undefined)[] {
  const url = new URL(pin.url);
  const proxy = !pin.proxy && new Proxies(process.env).for(url);
  return [
    proxy &&
      `The server was reached through ${proxy.source}, which a pinned hook ignores. Unless it can go direct, run this again with --proxy.`,
    !hasCertificates &&
      url.protocol === 'https:' &&
      Boolean(process.env.NODE_EXTRA_CA_CERTS) &&
      'A pinned hook ignores NODE_EXTRA_CA_CERTS. If it needs those authorities, run this again with --ca.',
  ];
}

/** `unchecked` says why the server was not heard. */
export function stepsAfterPinning(
  machine: Machine,
  { pin, programs, certificates, hooks }: Deployment,
  { print, unchecked }: { print?: boolean; unchecked?: string },
): string[] {
  const { platform, root } = machine;
  const files = pinFiles(platform);
  const isHere = !print && root === undefined;
  // On Windows all that is known is what this account can write, and it is an administrator's.
  const replaceable =
    isHere &&
    platform !== 'windows' &&
    (whyProgramReplaceable(programs.node) ?? whyProgramReplaceable(programs.gatehouse));
  const steps = [
    unchecked &&
      `Make sure that the server knows the ${pin.key ? "key, and that it is an agent's" : 'workload'}: that could not be checked. ${unchecked}`,
    ...(unchecked
      ? [unchecked.startsWith('Cannot reach') && networkAdvice]
      : unpinnedVariables(pin, certificates !== undefined)),
    !pin.signing_key &&
      'The pin has no signing key, so this machine will deny every call during an outage. Run this again once the server gives one.',
    print && pin.key && `Replace ${keyPlaceholder} in ${files.pin} with an agent's key.`,
    print &&
      withoutSecrets(pin).proxy?.includes(passwordPlaceholder) &&
      `Replace ${passwordPlaceholder} in ${files.pin} with the proxy's password.`,
    print &&
      "Deliver each file with its mode, as root's or Administrators'. Merge a host's settings into any that are there.",
    !print && root !== undefined && process.getuid?.() !== 0 && 'Make root the owner of these files in the image.',
    !isHere &&
      `Check that ${programs.node} and ${programs.gatehouse} are there, or name others with --node and --program.`,
    replaceable &&
      `Install Node and Gatehouse where only an administrator can change them, and run this again: ${replaceable}.`,
    platform === 'windows' &&
      `Let only administrators write to ${files.folder} and to each host's folder: icacls FOLDER /inheritance:r /grant:r *S-1-5-32-544:(OI)(CI)F *S-1-5-18:(OI)(CI)F *S-1-5-32-545:(OI)(CI)RX`,
    pin.state_folder && `Let each account write to a folder of its own in ${pin.state_folder}.`,
    ...hooks.flatMap(({ host: { title, managed, settings }, onlyManagedHooks }) => [
      managed.onlyManagedHooks &&
        !onlyManagedHooks &&
        `Consider --only-managed-hooks. Unless ${managed.onlyManagedHooks} is set, ${title} runs a project's own hooks, which can act or change a call unjudged.`,
      !print && new SettingsFile(locate(machine, managed.files[platform])).warning(settings.readsComments),
      ...(managed.nextSteps?.(platform) ?? []),
    ]),
    `Restart the agents, and run "gatehouse doctor" as one of their users${isHere ? '' : ' on that machine'}.`,
  ];
  return steps.filter((step) => typeof step === 'string');
}
