/** `gatehouse policy validate`, `apply` and `rollback`. */
import { Option, type Command } from 'commander';
import { GatehouseError, type Client } from '#client';
import { actionText, type Evidence, type LayersValidation, type Publication, type Validation } from '#contract';
import { formatProblem, isBlank, plural, validateLayer, type PolicyDocument, type Problem } from '#policy';
import { connect } from '../../connection.js';
import { wholeNumber } from '../../options.js';
import { note, present, table } from '../../output.js';
import { compilePolicyFile, localTerms, PolicyRefused, readPolicyFile } from '../../policy-file.js';
import { inFiles, isFolder, readPolicyFolder, type LayerFile } from '../../policy-folder.js';
import { configuredServer } from '../../profile.js';
import { fleetOption, layerName, layerOf, refusedAs } from './arguments.js';
import { absentLayers, changeOf, publishFolder, validateFolderHere, type AbsentLayer } from './folder.js';

interface ValidateOptions {
  fleet?: string;
  org?: string;
  offline?: boolean;
}

interface ApplyOptions {
  fleet?: string;
  comment?: string;
  ifMatch?: number;
  allowEmpty?: boolean;
  prune?: boolean;
}

type Checked = Omit<Validation, 'errors'> &
  Partial<Pick<LayersValidation, 'layers'>> & { errors: readonly Problem[]; checked_by: string };

const warningLines = (warnings: readonly Problem[], path: string): string[] =>
  warnings.map((warning) => formatProblem({ ...warning, message: `warning: ${warning.message}` }, path));

function evidenceLines({ sources, tests }: Evidence): string[] {
  const loaded = table(sources, {
    KEY: 'key',
    SOURCE: 'source',
    RULES: 'rules',
    'PROBE DENIED': ({ probe }) => probe && actionText(probe.action),
  });
  const passed = tests
    .filter((each) => each.passed > 0)
    .map(({ fleet, passed }) => `${plural(passed, 'test')} passed for the fleet ${fleet}.`);
  return [...(loaded ? [loaded] : []), ...(passed.length > 0 ? passed : ['No tests ran.'])];
}

function outcomeOf({ revision, fleet, restores, unchanged }: Publication): string {
  const inForce = `Revision ${revision} is in force for ${layerName(fleet)}`;
  if (unchanged) return `Nothing changed. ${inForce}, and has this text already.`;
  return restores === undefined ? `${inForce}.` : `${inForce}, with the text of revision ${restores}.`;
}

export const publicationText = (path: string) => (published: Publication) =>
  [...warningLines(published.warnings, path), ...evidenceLines(published.evidence), outcomeOf(published)].join('\n');

const keptText = (folder: string, { fleet, revision }: AbsentLayer): string =>
  `${folder} has no file for ${layerName(fleet)}, whose revision ${revision} stays in force.` +
  (fleet === null ? '' : ' Add one, or empty that layer with "policy apply --prune".');

function validateHere(document: PolicyDocument, { fleet, org }: ValidateOptions): Checked {
  const orgLayer = org === undefined ? undefined : compilePolicyFile(org);
  const asFleet = fleet !== undefined || orgLayer !== undefined;
  const result = asFleet
    ? validateLayer(document, `fleet:${fleet ?? 'default'}`, { org: orgLayer, fleets: new Map() }, localTerms())
    : validateLayer(document, 'org', undefined, localTerms());
  const outcome = result.ok
    ? { valid: true, errors: [], evidence: result.evidence }
    : { valid: false, errors: result.errors };
  return {
    ...outcome,
    warnings: result.warnings,
    checked_by: asFleet ? `offline, over ${org ?? 'the default policy'}` : 'offline',
  };
}

/** The two ways to check what a path holds. */
interface Checks {
  here(): Checked;
  on(client: Client): Promise<Omit<Checked, 'checked_by'>>;
}

function fileChecks(path: string, options: ValidateOptions): Checks {
  const document = readPolicyFile(path);
  return {
    here: () => validateHere(document, options),
    on: (client) => client.policy.validate({ ...document, fleet: options.fleet }),
  };
}

function folderChecks(folder: string, { fleet, org }: ValidateOptions): Checks {
  const files = readPolicyFolder(folder, fleet);
  const own = files.find((file) => file.fleet === null);
  if (own && org !== undefined) throw new Error(`${own.path} is the organisation's layer, so leave out --org.`);
  const placed = (found: LayersValidation) => ({
    ...found,
    errors: inFiles(files, found.errors),
    warnings: inFiles(files, found.warnings),
  });
  return {
    here: () => ({
      ...placed(validateFolderHere(files, org === undefined ? undefined : compilePolicyFile(org))),
      checked_by: own ? 'offline' : `offline, over ${org ?? 'the default policy'}`,
    }),
    async on(client) {
      const absent = await absentLayers(client, folder, files);
      if (fleet === undefined) for (const layer of absent) note(keptText(folder, layer));
      return placed(await client.policy.validateLayers(changeOf(files)));
    },
  };
}

async function validate(path: string, options: ValidateOptions): Promise<Checked> {
  const refused = (error: unknown, by: string): Checked => {
    if (!(error instanceof PolicyRefused)) throw error;
    return { valid: false, errors: error.problem.errors, warnings: [], checked_by: by };
  };
  let checks;
  try {
    checks = isFolder(path) ? folderChecks(path, options) : fileChecks(path, options);
  } catch (error) {
    return refused(error, 'offline');
  }
  const server = options.offline || options.org !== undefined ? undefined : configuredServer();
  if (!server) return checks.here();
  try {
    return { ...(await checks.on(connect())), checked_by: server.url };
  } catch (error) {
    if (!(error instanceof GatehouseError) || error.status !== 403) return refused(error, server.url);
    note(`${error.message} The ${isFolder(path) ? 'folder' : 'file'} is checked offline instead.`);
    return checks.here();
  }
}

export function registerValidate(policy: Command): void {
  policy
    .command('validate <file>')
    .description('check a policy, or a folder of layers, and run its tests; exits 0 or 1')
    .addOption(fleetOption())
    .option('--offline', 'do not ask the configured server, which also knows the other layers')
    .option('--org <file>', "check it offline as a fleet's layer over this organisation's policy")
    .action(async (path: string, options: ValidateOptions, command: Command) => {
      const checked = await validate(path, options);
      if (!checked.valid) process.exitCode = 1;
      present(command, checked, ({ valid, errors, warnings, evidence, layers = [], checked_by: by }) =>
        [
          ...errors.map((error) => formatProblem(error, path)),
          ...warningLines(warnings, path),
          ...(evidence ? evidenceLines(evidence) : []),
          ...layers.flatMap((layer) => [
            `The layer of ${layerName(layer.fleet)}:`,
            ...evidenceLines(layer.evidence),
            '',
          ]),
          `${path} ${valid ? 'is valid' : `has ${plural(errors.length, 'error')}`} (checked ${by.startsWith('offline') ? by : `by ${by}`}).`,
        ].join('\n'),
      );
    });
}

function refuseBlank({ path, document }: Omit<LayerFile, 'fleet'>): void {
  if (!isBlank(document.source)) return;
  throw new Error(
    `${path} is empty or all comments, and would remove every rule. If you mean that, write {} in it or pass --allow-empty.`,
  );
}

async function applyFile(path: string, options: ApplyOptions, command: Command): Promise<void> {
  const { fleet, comment, ifMatch, allowEmpty, prune } = options;
  const document = readPolicyFile(path);
  if (prune) throw new Error(`--prune goes with a folder of layers, and ${path} is a file.`);
  if (!allowEmpty) refuseBlank({ path, document });
  const client = connect();
  const terms = { fleet: await layerOf(client, fleet), ifMatch };
  present(
    command,
    await client.policy.publish({ ...document, comment }, terms).catch(refusedAs(path)),
    publicationText(path),
  );
}

async function applyFolder(folder: string, options: ApplyOptions, command: Command): Promise<void> {
  const files = readPolicyFolder(folder, options.fleet);
  if (!options.allowEmpty) files.forEach(refuseBlank);
  const layerLines = (layer: Publication): string[] => {
    const file = files.find(({ fleet }) => fleet === layer.fleet);
    if (!file) return [`Revision ${layer.revision} empties the layer of ${layerName(layer.fleet)}.`];
    const warnings = warningLines(inFiles([file], layer.warnings), file.path);
    return [
      `${file.path}: ${outcomeOf(layer)}`,
      ...warnings,
      ...(layer.unchanged ? [] : evidenceLines(layer.evidence)),
    ];
  };
  present(command, await publishFolder(connect(), folder, files, options), ({ layers, kept }) => {
    const changed = layers.filter(({ unchanged }) => !unchanged).length;
    return [
      ...layers.flatMap((layer) => [...layerLines(layer), '']),
      ...kept.map((layer) => keptText(folder, layer)),
      changed > 0 ? `Published ${plural(changed, 'layer')} as one change.` : 'Nothing changed.',
    ].join('\n');
  });
}

export function registerApply(policy: Command): void {
  policy
    .command('apply <file>')
    .description('publish a policy with the files that it names, or a folder of layers as one change')
    .addOption(fleetOption())
    .option('-m, --comment <text>', 'why, for the history')
    .option('--if-match <revision>', 'refuse if the layer has changed since this revision', wholeNumber)
    .option('--allow-empty', 'publish a file that is empty or all comments, which removes every rule')
    .addOption(
      new Option('--prune', 'with a folder: empty the layers of the fleets that it has no file for').conflicts('fleet'),
    )
    .addHelpText(
      'after',
      "\nA folder holds the organisation's layer as org.yaml, and each fleet's as fleets/NAME.yaml.",
    )
    .action((path: string, options: ApplyOptions, command: Command) =>
      (isFolder(path) ? applyFolder : applyFile)(path, options, command),
    );
}

export function registerRollback(policy: Command): void {
  policy
    .command('rollback')
    .description("publish an earlier revision's text again")
    .argument('[revision]', 'default: the one before what is in force; 0 is no policy', wholeNumber)
    .addOption(fleetOption())
    .option('--if-match <revision>', 'refuse if the layer has changed since this revision', wholeNumber)
    .option('-m, --comment <text>', 'why, for the history')
    .action(
      async (
        revision: number | undefined,
        { fleet, comment, ifMatch }: Omit<ApplyOptions, 'allowEmpty' | 'prune'>,
        command: Command,
      ) => {
        const name = revision === undefined ? 'the earlier revision' : `revision ${revision}`;
        present(
          command,
          await connect().policy.rollBack({ revision, fleet, comment }, { ifMatch }).catch(refusedAs(name)),
          publicationText(name),
        );
      },
    );
}
