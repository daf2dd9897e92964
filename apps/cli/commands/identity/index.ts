/** `gatehouse identity`: the settings for single sign-on, workloads and separation of duties. */
import { Option, type Command } from 'commander';
import { bareIssuer, type IdentityChange, type IdentitySettings, type IssuerTest } from '#contract';
import { connect } from '../../connection.js';
import { wholeNumber } from '../../options.js';
import { note, present, presentList, type Columns } from '../../output.js';
import { SettingsFile, settingsText } from './settings-file.js';

interface ApplyOptions {
  clientSecret?: string;
  ifMatch?: number;
  yes?: true;
}

/** What a file that has only part of the settings would take away. */
function lossesOf(
  { sign_in: was, ...before }: IdentitySettings,
  { sign_in: is, workloads, separation_of_duties }: IdentityChange,
): string[] {
  const keepsIssuer = bareIssuer(is?.issuer) === bareIssuer(was?.issuer);
  const keepsSecret = is?.client_secret !== undefined || (keepsIssuer && is?.client_id === was?.client_id);
  const removed = before.workloads.filter(({ name }) => !workloads?.some((rule) => rule.name === name));
  return [
    was &&
      !keepsIssuer &&
      `${is ? 'change the issuer' : 'remove single sign-on'}, which ends every sign-in and every developer's agent keys`,
    is &&
      was?.confidential &&
      !keepsSecret &&
      'drop the client secret, which is kept only for the same issuer and client',
    ...removed.map(({ name }) => `remove the workload "${name}", which ends its keys`),
    before.separation_of_duties && !separation_of_duties && 'turn separation of duties off',
  ].filter((loss) => typeof loss === 'string');
}

async function apply(path: string, { clientSecret, ifMatch, yes }: ApplyOptions): Promise<IdentitySettings> {
  const file = new SettingsFile(path);
  const { sign_in } = file.settings;
  const change = {
    ...file.settings,
    sign_in: sign_in && clientSecret ? { ...sign_in, client_secret: clientSecret } : sign_in,
  };
  const { identity } = connect();
  const before = await identity.get();
  const losses = lossesOf(before, change);
  if (losses.length > 0 && !yes)
    throw new Error(
      [
        `${path} replaces all of the settings, and so would:`,
        ...losses.map((loss) => `- ${loss}`),
        'Nothing was changed. Start from what "gatehouse identity" prints, or pass --yes.',
      ].join('\n'),
    );
  return identity.put(change, { ifMatch: ifMatch ?? before.revision }).catch((error: unknown) => {
    throw file.located(error);
  });
}

const testColumns: Columns<IssuerTest> = {
  FOR: 'subject',
  ISSUER: 'issuer',
  RESULT: ({ error }) => error ?? 'Its settings and keys were read.',
};

export function register(identity: Command): void {
  identity
    .command('show', { isDefault: true })
    .description('print the settings, as a file that "apply" takes')
    .action(async () => {
      const client = connect();
      const [settings, { tenant }] = [await client.identity.get(), await client.me()];
      present(identity, settings, () => settingsText(settings, tenant.id));
    });
  identity
    .command('apply <file>')
    .description('replace the settings with a YAML or JSON file')
    .addOption(new Option('--client-secret <secret>', 'instead of in the file').env('OIDC_CLIENT_SECRET'))
    .option('--if-match <revision>', 'only if nobody has changed them since', wholeNumber)
    .option('--yes', 'even if that removes single sign-on, a workload or separation of duties')
    .action(async (path: string, options: ApplyOptions) => {
      const applied = await apply(path, options);
      present(
        identity,
        applied,
        ({ revision, sign_in, redirect_uri }) =>
          `The settings are at revision ${revision}.${sign_in ? ` Register this redirect URI with the provider:\n${redirect_uri}` : ''}`,
      );
      for (const warning of applied.warnings) note(`Warning: ${warning}`);
      for (const { issuer, error } of (await connect().identity.test()).items)
        if (error) note(`Warning: the server cannot use ${issuer} now. ${error}`);
    });
  identity
    .command('test')
    .description("try to read each issuer's settings and keys; exits 1 if one fails")
    .action(async () => {
      const { items } = await connect().identity.test();
      presentList(identity, items, testColumns, 'No issuer needs to be reached.');
      if (items.some(({ subject }) => subject === 'sign_in'))
        note('Only a sign-in tries the client id, its secret and the redirect URI.');
      if (items.some(({ error }) => error)) process.exitCode = 1;
    });
}
