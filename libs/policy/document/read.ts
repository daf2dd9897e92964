/** Reads a policy's text against its schema, with advice on keys that are in the wrong place. */
import { wholeDocument, type Problem } from '../problem.js';
import { normaliseText } from '../text.js';
import { policyShape, type WrittenPolicy } from './schema.js';
import type { Reading, Shape } from './shape.js';
import { childPath, readYaml } from './yaml.js';

/** Hermes' keys that have another name here. */
const hermesNames = new Map([
  ['security.redact_secrets', 'security.credential_redaction'],
  ['security.allow_private_urls', 'security.ssrf_protection, with the opposite value'],
  ['security.tirith_enabled', 'security.tirith_scanning'],
  ['terminal.env_type', 'terminal.backend'],
  ['terminal.docker_image', 'terminal.docker.image'],
  ['terminal.docker_volumes', 'terminal.docker.allowed_mounts'],
  ['terminal.singularity_image', 'terminal.singularity.image'],
]);

/** Lists that people expect beside their opposites. */
const absentLists: [RegExp, string][] = [
  [
    /^website_?(?:allow|white)_?list$/,
    'to allow only some sites, set defaults.url to deny and name them in an allow rule; security.ssrf_exempt opens an internal one',
  ],
  [/^command_?(?:block|deny|black)_?list$/, 'commands are denied under approvals.deny'],
];

function keyPaths(shape: Shape<unknown>, path = ''): string[] {
  return Object.entries(shape.fields ?? {}).flatMap(([key, field]) => [
    childPath(path, key),
    ...keyPaths(field, childPath(path, key)),
  ]);
}

const everyKeyPath = keyPaths(policyShape);

function adviseOn(key: string, parentPath: string): string | undefined {
  const ours = hermesNames.get(childPath(parentPath, key));
  if (ours) return `did you mean ${ours}? \`gatehouse policy import\` converts a whole Hermes config`;
  const absent = absentLists.find(([name]) => name.test(key));
  if (absent) return absent[1];
  if (parentPath.includes('[')) return undefined;
  const homes = everyKeyPath.filter((path) => `.${path}`.endsWith(`.${key}`));
  if (homes.length === 0) return undefined;
  return `did you mean ${homes.join(' or ')}? ${key.includes('.') ? 'Nest the keys' : 'Check the indentation'}`;
}

export function readShape<T>(shape: Shape<T>, text: string, advice?: Reading['adviseOn']) {
  const tree = readYaml(normaliseText(text));
  const problems = [...tree.problems, ...tree.duplicateKeys];
  return { value: shape.read(tree.root, '', { problems, adviseOn: advice }), problems };
}

export function readPolicy(source: string): { written: WrittenPolicy; problems: Problem[] } {
  const { value, problems } = readShape(policyShape, source, adviseOn);
  return { written: value ?? { at: wholeDocument }, problems };
}

/** Nothing but space, comments and `---`: more likely a truncated file than a wish for no rules. */
export const isBlank = (source: string): boolean => !/^[^\S\n]*(?!#|(?:---|\.\.\.)\s*(?:#.*)?$)\S/m.test(source);
