/** `gatehouse export`: asks for an export, waits for it, and saves it whole or not at all. */
import { createHash } from 'node:crypto';
import { constants, createWriteStream, existsSync } from 'node:fs';
import { access, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { allOf, type Client } from '#client';
import { manifestOf } from '#compliance/verifier';
import { ExportFormat, type Export } from '#contract';
import { isFile, isFolder } from '#files';
import { connect } from '../connection.js';
import { ProgressBar, waitFor } from '../jobs.js';
import { pastTime } from '../options.js';
import { present, presentList, type Columns } from '../output.js';
import { exportAt } from './verify/inputs.js';

interface ExportOptions {
  format?: ExportFormat;
  from?: string;
  to?: string;
  fleet?: string;
  output?: string;
  id?: string;
  force?: boolean;
  lasting?: boolean;
}

const formatOf = (name: string): ExportFormat =>
  /\.csv$/i.test(name) ? 'csv' : /\.ocsf(\.jsonl?)?$/i.test(name) ? 'ocsf' : 'jsonl';

async function requireRoom(path: string, force: boolean): Promise<void> {
  const folder = isFolder(path) ? path : dirname(path);
  if (folder !== path && existsSync(path)) {
    if (!isFile(path)) throw new Error(`${path} is not a regular file. For standard output, use "--output -".`);
    if (!force) throw new Error(`${path} already exists. Name another file, or add --force.`);
  }
  // With a separator at its end, the path of a file is refused too.
  await access(folder + sep, constants.W_OK).catch(() => {
    throw new Error(`Cannot write in the folder ${folder}. Check that it exists, or name another with --output.`);
  });
}

async function download(client: Client, { id, bytes, sha256 }: Export, open: () => Writable): Promise<void> {
  const { body } = await client.exports.download(id);
  const bar = new ProgressBar('Downloading');
  const hash = createHash('sha256');
  async function* checked() {
    let received = 0;
    for await (const chunk of body ?? []) {
      hash.update(chunk);
      bar.show((received += chunk.length) / (bytes ?? received));
      yield chunk;
    }
    if (hash.digest('hex') !== sha256) throw new Error('it does not match its SHA-256');
  }
  try {
    const sink = open();
    // Handing an error to standard output would look like a reader that left, which is no failure.
    await pipeline(checked, sink, { end: sink !== process.stdout });
  } catch (cause) {
    throw new Error(`The download failed: ${(cause as Error).message}. Try again with "gatehouse export --id ${id}".`, {
      cause,
    });
  } finally {
    bar.clear();
  }
}

async function save(client: Client, done: Export, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await download(client, done, () => createWriteStream(draft, { flags: 'wx', mode: 0o600 }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Says what it leaves out on standard error, since the file itself may go to standard output. */
async function lastingStart(client: Client, fleet?: string): Promise<string | undefined> {
  const { needed, from } = await client.exports.lastingStart({ fleet });
  if (!needed) return undefined;
  if (!from)
    throw new Error(
      'Retention is too short for an export of decisions to be stored for seven days. Leave out --lasting.',
    );
  process.stderr.write(`Leaving out everything before ${from}, so that retention does not withdraw the export.\n`);
  return from;
}

/** An export that was made before a rotation has an earlier key. The file's word for it counts only if the server agrees. */
async function signerOf({ chain }: Client, file: string): Promise<string> {
  const { public_key: current } = await chain.signingKey();
  const manifest = await manifestOf(exportAt(file).lines());
  if ('message' in manifest || manifest.public_key === current) return current;
  const { items } = await chain.signingKeys();
  return items.some(({ public_key }) => public_key === manifest.public_key) ? manifest.public_key : current;
}

async function run(
  command: Command,
  { format, from: since, to, fleet, output = '.', id: earlier, force = false, lasting }: ExportOptions,
): Promise<void> {
  const client = connect();
  if (output !== '-') await requireRoom(output, force);
  const from = lasting ? await lastingStart(client, fleet) : since;
  const id = earlier ?? (await client.exports.create({ format: format ?? formatOf(output), from, to, fleet })).id;
  const going = ({ status, progress }: Export) => (status === 'pending' || status === 'running' ? progress : undefined);
  const done = await waitFor('Exporting', () => client.exports.get(id), going);
  if (done.status !== 'done') throw new Error(`The export ${id} has no file. ${done.detail} Ask for a new one.`);
  if (output === '-') return download(client, done, () => process.stdout);

  const file = isFolder(output) ? join(output, basename(done.filename)) : output;
  await requireRoom(file, force);
  await save(client, done, file);
  const key = done.format === 'jsonl' ? await signerOf(client, file) : undefined;
  present(command, { ...done, file, public_key: key }, ({ records, bytes }) => {
    const saved = `Saved ${records} ${key ? 'event(s)' : 'record(s)'} to ${file} (${bytes?.toLocaleString('en')} bytes).`;
    return key
      ? `${saved}\nTo check it: gatehouse verify ${/^[\w./-]+$/.test(file) ? file : 'FILE'} --key ${key}`
      : saved;
  });
}

const columns: Columns<Export> = {
  ID: 'id',
  ASKED: 'created_at',
  BY: ({ requested_by }) => requested_by.id,
  FORMAT: 'format',
  STATUS: 'status',
  RECORDS: 'records',
  FROM: 'from',
  TO: 'to',
  FLEET: 'fleet',
  'KEPT UNTIL': (file) => (file.status === 'done' ? (file.retention_withdraws_at ?? file.expires_at) : null),
  DETAIL: ({ detail, retention_withdraws_at }) => (retention_withdraws_at ? 'Retention will withdraw it.' : detail),
};

export function register(command: Command): void {
  command
    .addOption(
      new Option('--format <format>', 'signed events (the default), a row a decision, or records for a SIEM').choices(
        ExportFormat.options,
      ),
    )
    .option('--since, --from <time>', 'a time, a date, or a span back from now such as 30d', pastTime)
    .option('--until, --to <time>', 'the first moment to leave out', pastTime)
    .addOption(
      new Option('--lasting', 'start late enough that retention leaves it stored for seven days').conflicts([
        'from',
        'id',
      ]),
    )
    .option('--fleet <name>', 'of one fleet, in csv or ocsf')
    .option('-o, --output <path>', 'a file, a folder, or - for standard output (default: this folder)')
    .option('--force', 'replace the file if it exists')
    .addOption(
      new Option('--id <id>', 'save an export that was asked for earlier').conflicts(['format', 'from', 'to', 'fleet']),
    )
    .action((options: ExportOptions) => run(command, options));
  command
    .command('list')
    .description('list the exports')
    .action(async () => {
      const items = await allOf((after) => connect().exports.list({ after }));
      presentList(command, items, columns, 'There are no exports.');
    });
}
