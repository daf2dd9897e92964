/** `gatehouse policy convert`. */
import type { Command } from 'commander';
import { GatehouseError, type Client } from '#client';
import { convertPolicy, formatProblem, loadLayer, type CompiledLayer, type PolicyDocument } from '#policy';
import { connect } from '../../connection.js';
import { note, sayJson, wantsJson } from '../../output.js';
import { compilePolicyFile, localTerms, PolicyRefused, readPolicyFile } from '../../policy-file.js';
import { fleetOption, layerName, layerOf } from './arguments.js';
import { sayDocument } from './read.js';

interface Options {
  fleet?: string;
  org?: string;
  all?: boolean;
}

interface Input {
  readonly name: string;
  readonly document: PolicyDocument;
  readonly fleet: string | null;
  readonly org?: CompiledLayer;
}

/** Undefined for a key that may read only its own fleet's layer. */
async function publishedOrg(client: Client): Promise<CompiledLayer | undefined> {
  try {
    const stored = await client.policy.get(null);
    return stored.fleet === null ? loadLayer(stored, 'org') : undefined;
  } catch (error) {
    if (error instanceof GatehouseError && error.status === 403) return undefined;
    throw error;
  }
}

async function inputOf(path: string | undefined, options: Options): Promise<Input> {
  const org = options.org === undefined ? undefined : compilePolicyFile(options.org);
  const named = options.fleet ?? (org && 'default');
  if (path !== undefined) return { name: path, document: readPolicyFile(path), fleet: named ?? null, org };
  const client = connect();
  const fleet = await layerOf(client, named);
  const stored = await client.policy.get(fleet);
  if (!stored.author) throw new Error(`No policy is published for ${layerName(fleet)}. Name a file to convert.`);
  const base = fleet === null ? undefined : (org ?? (await publishedOrg(client)));
  return { name: `revision ${stored.revision}`, document: stored, fleet, org: base };
}

async function run(path: string | undefined, options: Options, command: Command): Promise<void> {
  const { name, document, fleet, org } = await inputOf(path, options);
  const origin = fleet === null ? 'org' : (`fleet:${fleet}` as const);
  const result = convertPolicy(document, { origin, org, all: options.all, ...localTerms() });
  if (!result.ok) throw new PolicyRefused(name, result.errors);

  const { source, report } = result;
  if (wantsJson(command)) return sayJson({ source, ...report });
  sayDocument(source);
  const { converted, kept, differs } = report;
  note(`Read ${name} as the layer of ${layerName(fleet)}.${converted.length === 0 ? ' Nothing was converted.' : ''}`);
  for (const each of [...converted, ...kept, ...differs]) note(formatProblem(each, name));
  if (kept.length > 0 && !options.all) note('--all also converts a list whose verdicts may change.');
}

export function registerConvert(policy: Command): void {
  policy
    .command('convert')
    .description('print a policy with its lists turned into rules, where that changes no verdict')
    .argument('[file]', 'default: the published layer')
    .addOption(fleetOption())
    .option('--org <file>', "convert it as a fleet's layer over this organisation's policy")
    .option('--all', 'also convert the lists whose verdicts may change')
    .action(run);
}
