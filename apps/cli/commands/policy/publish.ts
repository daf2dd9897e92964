/** `gatehouse policy validate`, `apply` and `rollback`. */
import type { Command } from 'commander';
import { GatehouseError } from '#client';
import { actionText, type Evidence, type Publication, type Validation } from '#contract';
import { formatProblem, isBlank, plural, validateLayer, type PolicyDocument, type Problem } from '#policy';
import { connect } from '../../connection.js';
import { wholeNumber } from '../../options.js';
import { note, present, table } from '../../output.js';
import { compilePolicyFile, PolicyRefused, readPolicyFile } from '../../policy-file.js';
import { configuredServer } from '../../profile.js';
import { fleetOption, layerName, layerOf, refusedAs } from './arguments.js';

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
}

type Checked = Omit<Validation, 'errors'> & { errors: readonly Problem[]; checked_by: string };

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

const publicationText = (path: string) => (published: Publication) =>
  [...warningLines(published.warnings, path), ...evidenceLines(published.evidence), outcomeOf(published)].join('\n');

function validateHere(document: PolicyDocument, { fleet, org }: ValidateOptions): Checked {
  const orgLayer = org === undefined ? undefined : compilePolicyFile(org);
  const asFleet = fleet !== undefined || orgLayer !== undefined;
  const result = asFleet
    ? validateLayer(document, `fleet:${fleet ?? 'default'}`, { org: orgLayer, fleets: new Map() }, { now: Date.now() })
    : validateLayer(document, 'org', undefined, { now: Date.now() });
  const outcome = result.ok
    ? { valid: true, errors: [], evidence: result.evidence }
    : { valid: false, errors: result.errors };
  return {
    ...outcome,
    warnings: result.warnings,
    checked_by: asFleet ? `offline, over ${org ?? 'the default policy'}` : 'offline',
  };
}

async function validate(path: string, options: ValidateOptions): Promise<Checked> {
  let document;
  try {
    document = readPolicyFile(path);
  } catch (error) {
    if (!(error instanceof PolicyRefused)) throw error;
    return { valid: false, errors: error.problem.errors, warnings: [], checked_by: 'offline' };
  }
  const server = options.offline || options.org !== undefined ? undefined : configuredServer();
  if (!server) return validateHere(document, options);
  try {
    return {
      ...(await connect().policy.validate({ ...document, fleet: options.fleet })),
      checked_by: server.url,
    };
  } catch (error) {
    if (!(error instanceof GatehouseError) || error.status !== 403) throw error;
    note(`${error.message} The file is checked offline instead.`);
    return validateHere(document, options);
  }
}

export function registerValidate(policy: Command): void {
  policy
    .command('validate <file>')
    .description('check a policy and run its tests; exits 0 or 1')
    .addOption(fleetOption())
    .option('--offline', 'do not ask the configured server, which also knows the other layers')
    .option('--org <file>', "check it offline as a fleet's layer over this organisation's policy")
    .action(async (path: string, options: ValidateOptions, command: Command) => {
      const checked = await validate(path, options);
      if (!checked.valid) process.exitCode = 1;
      present(command, checked, ({ valid, errors, warnings, evidence, checked_by: by }) =>
        [
          ...errors.map((error) => formatProblem(error, path)),
          ...warningLines(warnings, path),
          ...(evidence ? evidenceLines(evidence) : []),
          `${path} ${valid ? 'is valid' : `has ${plural(errors.length, 'error')}`} (checked ${by.startsWith('offline') ? by : `by ${by}`}).`,
        ].join('\n'),
      );
    });
}

export function registerApply(policy: Command): void {
  policy
    .command('apply <file>')
    .description('publish a policy, with the files that it names')
    .addOption(fleetOption())
    .option('-m, --comment <text>', 'why, for the history')
    .option('--if-match <revision>', 'refuse if the layer has changed since this revision', wholeNumber)
    .option('--allow-empty', 'publish a file that is empty or all comments, which removes every rule')
    .action(async (path: string, { fleet, comment, ifMatch, allowEmpty }: ApplyOptions, command: Command) => {
      const document = readPolicyFile(path);
      if (isBlank(document.source) && !allowEmpty)
        throw new Error(
          `${path} is empty or all comments, and would remove every rule. If you mean that, write {} in it or pass --allow-empty.`,
        );
      const client = connect();
      const terms = { fleet: await layerOf(client, fleet), ifMatch };
      present(
        command,
        await client.policy.publish({ ...document, comment }, terms).catch(refusedAs(path)),
        publicationText(path),
      );
    });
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
        { fleet, comment, ifMatch }: Omit<ApplyOptions, 'allowEmpty'>,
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
