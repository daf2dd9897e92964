/** `gatehouse identity`: the settings for single sign-on, workloads and separation of duties, as a file. */
import { Option, type Command } from 'commander';
import { LineCounter, parseDocument, stringify } from 'yaml';
import type { IdentityChange, IdentitySettings, IssuerTest } from '#contract';
import { connect } from '../connection.js';
import { wholeNumber } from '../options.js';
import { note, present, presentList, type Columns } from '../output.js';
import { readText } from '../policy-file.js';

/** The server checks what is in it. No error quotes the file, which may hold the client secret. */
function readSettings(path: string): IdentityChange {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new Error(`${path}:${lineCounter.linePos(error.pos[0]).line}: ${error.message}`);
  const settings: unknown = document.toJS();
  if (!settings || typeof settings !== 'object' || Array.isArray(settings))
    throw new Error(
      `${path} has no mapping of sign_in, workloads or separation_of_duties. To remove all three, write {}.`,
    );
  return settings;
}

function settingsText({ revision, redirect_uri, warnings, ...settings }: IdentitySettings): string {
  const notes = [`Revision ${revision}. The provider's redirect URI is ${redirect_uri}`, ...warnings];
  return `${notes.map((line) => `# ${line}\n`).join('')}${stringify(settings, { lineWidth: 0 })}`.trimEnd();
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
    .action(async () => present(identity, await connect().identity.get(), settingsText));
  identity
    .command('apply <file>')
    .description('replace the settings with a YAML or JSON file; what it leaves out is removed')
    .addOption(new Option('--client-secret <secret>', 'instead of in the file').env('OIDC_CLIENT_SECRET'))
    .option('--if-match <revision>', 'only if nobody has changed them since', wholeNumber)
    .action(async (path: string, { clientSecret, ifMatch }: { clientSecret?: string; ifMatch?: number }) => {
      const change = readSettings(path);
      if (clientSecret && change.sign_in) change.sign_in = { ...change.sign_in, client_secret: clientSecret };
      const client = connect();
      const applied = await client.identity.put(change, { ifMatch });
      present(
        identity,
        applied,
        ({ revision, sign_in, redirect_uri }) =>
          `The settings are at revision ${revision}.${sign_in ? ` Register this redirect URI with the provider:\n${redirect_uri}` : ''}`,
      );
      for (const warning of applied.warnings) note(`Warning: ${warning}`);
      for (const { issuer, error } of (await client.identity.test()).items)
        if (error) note(`Warning: the server cannot use ${issuer} now. ${error}`);
    });
  identity
    .command('test')
    .description("try to read each issuer's settings and keys; exits 1 if one fails")
    .action(async () => {
      const { items } = await connect().identity.test();
      presentList(identity, items, testColumns, 'No issuer needs to be reached.');
      if (items.some(({ error }) => error)) process.exitCode = 1;
    });
}
