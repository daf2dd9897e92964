/** `gatehouse sinks add` and `update`, which share their options. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { NewSink, SinkChange, SinkFormat, validated, type SinkKind, type SinkOptions } from '#contract';
import { connect } from '../../connection.js';
import { pastTime, repeated, someOf, wholeNumber } from '../../options.js';
import { present } from '../../output.js';
import { sinkText } from './lines.js';
import { headersOf, secretOf, secretsHelp } from './secrets.js';

interface Given {
  [option: string]: unknown;
  header?: string[];
  unset?: string[];
}

function lockOf(text: string): SinkOptions['object_lock'] {
  const [, mode, days] = /^(governance|compliance):(\d{1,5})d?$/.exec(text.toLowerCase()) ?? [];
  if (mode === 'governance' || mode === 'compliance') return { mode, days: Number(days) };
  throw new InvalidArgumentError('Expected governance:DAYS or compliance:DAYS, such as compliance:365.');
}

const startOf = (text: string) => (text === 'beginning' || text === 'now' ? text : pastTime(text));

/** By their names in the API. */
const options = {
  name: () => new Option('--name <name>', 'what to call it'),
  url: () => new Option('--url <address>', 'a new address'),
  format: () => new Option('--format <format>', 'what each record is (default: events)').choices(SinkFormat.options),
  start: () =>
    new Option('--start <when>', 'beginning (the default), now, a time, or a span such as 30d').argParser(startOf),
  secret: () => new Option('--secret <secret>', "a webhook's signing secret, if you have one"),
  token: () => new Option('--token <secret>', "a bearer token, or Splunk's HEC token"),
  headers: () => new Option('--header <name=secret>', 'a header to send; repeat it for more').argParser(repeated),
  index: () => new Option('--index <name>', "Splunk's index, if not the token's default"),
  sourcetype: () => new Option('--sourcetype <name>', "Splunk's source type, if not gatehouse:FORMAT"),
  access_key_id: () => new Option('--access-key-id <secret>', "the S3 key's id"),
  secret_access_key: () => new Option('--secret-access-key <secret>', "the S3 key's secret"),
  session_token: () => new Option('--session-token <secret>', 'for a temporary S3 key'),
  region: () => new Option('--region <name>', "the bucket's region, if the address does not name it"),
  object_lock: () =>
    new Option('--object-lock <mode:days>', 'lock each segment, as in compliance:365').argParser(lockOf),
  segment_seconds: () =>
    new Option('--segment-seconds <seconds>', 'the pause between segments (default: 5)').argParser(wholeNumber),
};
type Setting = keyof typeof options;

const secrets = new Set(['url', 'secret', 'token', 'access_key_id', 'secret_access_key', 'session_token']);
const removable = ['token', 'headers', 'index', 'sourcetype', 'session_token', 'region', 'object_lock'];

const kinds: Record<SinkKind, { about: string; required?: Setting[]; optional: Setting[] }> = {
  webhook: { about: 'to a Standard Webhooks endpoint', optional: ['format', 'secret', 'token', 'headers'] },
  splunk: {
    about: "to Splunk's HTTP Event Collector",
    required: ['token'],
    optional: ['format', 'index', 'sourcetype'],
  },
  otlp: { about: 'to an OTLP/HTTP endpoint, as logs', optional: ['format', 'token', 'headers'] },
  s3: {
    about: 'to https://HOST/BUCKET/PREFIX, as signed segments',
    required: ['access_key_id', 'secret_access_key'],
    optional: ['session_token', 'region', 'object_lock', 'segment_seconds'],
  },
};

/** The request's body. */
function settingsOf(given: Given): Record<string, unknown> {
  const entries = Object.entries(options).flatMap(([name, make]) => {
    const option = make();
    const value = name === 'headers' ? given.header && headersOf(given.header) : given[option.attributeName()];
    if (value === undefined) return given.unset?.includes(name) ? [[name, null]] : [];
    return [[name, secrets.has(name) && typeof value === 'string' ? secretOf(`--${option.name()}`, value) : value]];
  });
  return Object.fromEntries(entries);
}

export function registerAdd(sinks: Command): void {
  const add = sinks.command('add').description('stream the log somewhere');
  for (const [kind, { about, required = [], optional }] of Object.entries(kinds)) {
    const command = add.command(`${kind} <url>`).description(about).addHelpText('after', secretsHelp);
    for (const name of required) command.addOption(options[name]().makeOptionMandatory());
    for (const name of [...optional, 'name', 'start'] as const) command.addOption(options[name]());
    command.action(async (url: string, given: Given) => {
      const created = await connect().sinks.create(validated(NewSink, { kind, ...settingsOf({ ...given, url }) }));
      present(sinks, created, ({ id, secret, delivered_seq }) =>
        [
          `Created the sink ${id}. It starts at event ${delivered_seq + 1}; "gatehouse sinks" shows how far it is.`,
          ...(secret ? [`Its signing secret is shown only now:\n${secret}`] : []),
        ].join('\n'),
      );
    });
  }
}

export function registerUpdate(sinks: Command): void {
  const update = sinks
    .command('update <id>')
    .description("change a sink's address, tokens or settings; its cursor stays")
    .addHelpText('after', secretsHelp);
  for (const [name, make] of Object.entries(options)) if (name in SinkChange.shape) update.addOption(make());
  update
    .option('--unset <setting>', `remove one of ${removable.join(', ')}`, someOf(removable, ', '))
    .action(async (id: string, given: Given) => {
      const change = validated(SinkChange, settingsOf(given));
      if (Object.keys(change).length === 0) throw new Error('Give at least one setting to change. --help lists them.');
      present(sinks, await connect().sinks.update(id, change), sinkText);
    });
}
