/** Carries over the sandbox's settings and the switches of the guards. */
import { quote } from '../problem.js';
import type { Draft } from './draft.js';
import { isOn, itemsOf, plain, textOf, type HermesSource } from './source.js';

const asIs = (text: string): string => text;

const renamedKeys: readonly [hermes: string, ours: string, convert: (text: string) => unknown][] = [
  ['terminal.docker_image', 'terminal.docker.image', asIs],
  ['terminal.singularity_image', 'terminal.singularity.image', asIs],
  ['terminal.docker_network', 'terminal.docker.network', (text) => (isOn(text) ? 'bridge' : 'none')],
  ['terminal.container_cpu', 'terminal.docker.cpus', Number],
  ['terminal.container_memory', 'terminal.docker.memory', (megabytes) => `${megabytes}m`],
];

/** Keys that guides to Hermes describe and Hermes never read. Their authors meant them, so they are kept. */
export const keysOnlyGatehouseReads = [
  'gateway.auth.mode',
  'gateway.auth.code_expiry',
  'terminal.docker.image',
  'terminal.docker.allowed_mounts',
  'terminal.singularity.image',
  'terminal.singularity.writable',
  'security.credential_redaction',
  'security.custom_redaction_patterns',
  'security.ssrf_protection',
  'security.tirith_scanning',
];

const hostPath = /^(?:[A-Za-z]:[\\/]|[/~]|\.\.?(?=[/:]))[^:]*/;

export function importSandbox(hermes: HermesSource, draft: Draft): void {
  /** Hermes copies each key that the config has over its variable. */
  const setting = (path: string) => hermes.take(path) ?? hermes.takeVariable(path.replace('.', '_').toUpperCase());
  const legacy = hermes.take('terminal.env_type');
  const backend = hermes.take('terminal.backend') ?? legacy ?? hermes.takeVariable('TERMINAL_ENV');
  const name = backend && textOf(backend).toLowerCase();
  if (backend && draft.set('terminal.backend', name, backend) && name !== 'local' && name !== 'ssh') {
    const difference =
      "a key's env_type, which an admin sets, says that an agent is isolated; and what reaches outside the container still asks";
    draft.note('differs', backend, difference);
  }
  for (const [theirs, ours, convert] of renamedKeys) {
    const key = setting(theirs);
    const text = key && draft.expand(textOf(key), key);
    if (key && text) draft.set(ours, convert(text), key);
  }
  const volumes = setting('terminal.docker_volumes');
  for (const volume of volumes ? itemsOf(volumes) : []) {
    const text = draft.expand(textOf(volume), volume);
    if (text === undefined) continue;
    const folder = hostPath.exec(text)?.[0];
    if (!folder) {
      draft.note('not_policy', volume, `${quote(text)} is a named volume, not a host folder`);
      continue;
    }
    // Even when the folder is refused, mounts are limited from now on.
    draft.append('terminal.docker.allowed_mounts', []);
    if (draft.add('terminal.docker.allowed_mounts', folder, volume) && /:ro\b/.test(text)) {
      draft.note('differs', volume, 'allowed_mounts says which folders may be mounted, not that they are read-only');
    }
  }
}

export function importSwitches(hermes: HermesSource, draft: Draft): void {
  /** A variable wins over the config. */
  const flag = (variable: string, ...paths: string[]) => {
    const keys = paths.flatMap((path) => hermes.take(path) ?? []).map((key) => ({ ...key, value: textOf(key) }));
    const found = hermes.variables.get(variable) ?? keys.find(({ value }) => isOn(value)) ?? keys[0];
    return found && { place: found, on: isOn(found.value) };
  };
  const privateUrls = flag('HERMES_ALLOW_PRIVATE_URLS', 'security.allow_private_urls', 'browser.allow_private_urls');
  if (privateUrls) draft.set('security.ssrf_protection', !privateUrls.on, privateUrls.place);
  const redaction = flag('HERMES_REDACT_SECRETS', 'security.redact_secrets');
  if (redaction) draft.set('security.credential_redaction', redaction.on, redaction.place);

  const tirith = hermes.take('security.tirith_enabled');
  if (tirith) {
    draft.set('security.tirith_scanning', isOn(textOf(tirith)), tirith);
    draft.note('differs', tirith, 'this switch now governs the scanning of files; commands are always analysed');
  }
  const protectedFiles = hermes.take('security.protected_instruction_extra_patterns');
  for (const item of protectedFiles ? itemsOf(protectedFiles) : []) {
    if (!draft.add('security.paths.ask', `**/${textOf(item)}`, item)) continue;
    draft.note('differs', item, 'reading such a file asks too, and an approval can be remembered');
  }
}

export function importKeysHermesNeverRead(hermes: HermesSource, draft: Draft): void {
  for (const path of keysOnlyGatehouseReads) {
    const key = hermes.take(path);
    if (!key) continue;
    const kept = !draft.has(path) && draft.set(path, plain(key.node), key);
    draft.note('ignored', key, `Hermes has no such key; ${kept ? 'here it takes effect' : 'it is left out'}`);
  }
}
