/** Calls to other machines: HTTP clients and the libraries of hosted services. They report only rules of ruleset 2. */
import { literal } from '../invocation.js';
import { nameList, nameMap } from '../name-lists.js';
import { effectOfRequest } from '../programs/web-requests.js';
import type { RuleId } from '../rules.js';
import { isSecret } from '../sent-secrets.js';
import { needing, type Call, type CallHandler, type Library } from './language.js';
import type { ScriptEffects } from './script-effects.js';
import { choicesOf, derived, isTrue, toWord, type Value } from './values.js';

/** Where two libraries have a name, both handlers run and the first says what is returned. */
export function combined(...libraries: readonly Library[]): Library {
  const all: Record<string, CallHandler> = Object.create(null);
  for (const library of libraries)
    for (const [name, later] of nameMap(library)) all[name] = all[name] ? both(all[name], later) : later;
  return all;
}

const both = (earlier: CallHandler, later: CallHandler): CallHandler =>
  needing(earlier.needs && later.needs?.concat(earlier.needs), (call, script) => {
    later(call, script);
    return earlier(call, script);
  });

const METHOD = /^(?:get|post|put|patch|delete)$/i;
const MOST_FIELDS = 32;
/** A relative address goes to a base that is not known here, which is most often the application under test. */
const ABSOLUTE = /^(?:https?:\/\/|\$)/;
const SERVES_ITSELF = /\b(?:localhost|127\.0\.0\.1|TestClient|test_client|supertest)\b/;

const SERIALISED = 'JSON.stringify()';

/** Keeps the object within reach, so that a request's body can be read. */
export const serialises: CallHandler = ({ args }) => ({ ...derived(args), name: SERIALISED, receiver: args[0] });

/** A body's texts, with each field as `name=value`. */
function fieldsOf(value: Value, depth = 2): string[] {
  if (value.name === SERIALISED && value.receiver) return fieldsOf(value.receiver, depth);
  if (!value.entries || depth === 0) return value.textual ? [value.text] : [];
  return [...value.entries]
    .slice(0, MOST_FIELDS)
    .flatMap(([key, item]) =>
      item.entries ? fieldsOf(item, depth - 1) : `${key}=${item.textual ? item.text : (item.name ?? item.text)}`,
    );
}

/** Without `fixedMethod`, the method is an argument or an option. */
const requests =
  (fixedMethod?: string): CallHandler =>
  ({ args, named }, script) => {
    const first = args[0]?.textual && METHOD.test(args[0].text) ? args[0] : undefined;
    const [target, ...rest] = first ? args.slice(1) : args;
    const method = fixedMethod ?? (first ?? named.get('method'))?.text;
    const given = ['data', 'json', 'body'].flatMap((key) => named.get(key) ?? []);
    const body = (given.length > 0 || !fixedMethod ? given : rest).flatMap((part) => fieldsOf(part)).map(literal);
    const url = named.get('url') ?? target;
    for (const choice of url ? choicesOf(url) : []) {
      if (!ABSOLUTE.test(choice.text) || (choice.text[0] === '$' && script.mentions(SERVES_ITSELF))) continue;
      const effect = effectOfRequest({ method: method ? literal(method) : undefined, url: toWord(choice), body });
      if (effect) return script.danger(effect.rule, effect.reason);
    }
  };

/** `clients` have a function for each method, and `general` functions are told the method. */
export function httpClients(clients: string, general: string): Library {
  const calling = (method: string) => nameList(clients).map((client) => `${client}.${method}`);
  return {
    ...Object.fromEntries(['post', 'put', 'patch', 'delete'].map((one) => [calling(one).join(' '), requests(one)])),
    [`${general} ${calling('request').join(' ')}`]: requests(),
  };
}

/** `!!key` and `key is None` print no secret, but the evaluator passes over such operators. */
const TESTS_VALUE = /!\s?process\.env|[)\]] (?:is|in|and|[=!]=) |env\.\w+ ?(?:[=!]=|&&)|\btypeof\b/;

export const printsSecret: CallHandler = ({ args }, script) => {
  const values = args.flatMap(choicesOf).filter(({ origin }) => origin === 'outside');
  const secret = values.flatMap(({ text }) => text.match(/(?<=\$)[A-Z][A-Z\d_]+/g) ?? []).find(isSecret);
  if (secret === undefined || script.mentions(TESTS_VALUE)) return;
  const reason = `Prints secrets from the environment (${secret}), which puts them in the agent's transcript.`;
  script.danger('credentials.search-environment', reason);
};

const FILTERS_NAMES = /["'/|][A-Z_]{0,24}(?:KEY|TOKEN|SECRET|PASSWORD)S?["'/|]/i;
/** The usual way to print the names alone, or a part of each value. */
const WITHHOLDS = /\[\s?:\s?\d|\.slice\(|\blen\(|\bbool\(|\*\*\*|[[({]\s?(\w+) for \1\b|print\(\w+\)/;

/** For `os.environ.items()` and `Object.entries(process.env)`. */
export const searchesEnvironment: CallHandler = ({ args: [first], receiver }, script) => {
  if ((first ?? receiver)?.name !== 'environment' || !script.mentions(/\b(?:print|console\.log)\(/)) return;
  if (script.mentions(FILTERS_NAMES) && !script.mentions(WITHHOLDS))
    script.danger(
      'credentials.search-environment',
      "Searches the environment for secrets and prints them into the agent's transcript.",
    );
};

const AWS = /\b(?:boto3|botocore|aws-sdk)\b/;
const CLOUDS = /\b(?:boto3|aws-sdk|google[.-]cloud|azure|minio|supabase|firebase|kubernetes|runpod)/;
const STORES = /chroma|qdrant|pinecone|weaviate|milvus|elasticsearch|opensearch|meilisearch|lancedb/i;
const SHOWN =
  /^(?=[^]*?\b(?:print|puts|console\.log)\b)[^]*?\b(?:boto3|aws-sdk|keyring|keytar|hvac|secretmanager|keyvault)/;
/** A script that stands in for the service loses nothing. */
const PRETENDS = /:memory:|\b(?:moto|mock_aws|MagicMock|localstack|EphemeralClient)\b/;

/** Names are in snake case, and stand for their camel case too. They count in a script that names the library. */
const SERVICE_METHODS: readonly (readonly [library: RegExp, rule: RuleId, effect: string, methods: string])[] = [
  [
    CLOUDS,
    'data.delete',
    'Deletes hosted data',
    `delete_bucket delete_object delete_objects delete_blob delete_blobs delete_container delete_files empty_bucket remove_bucket
    remove_objects delete_table delete_dataset delete_db_instance delete_db_cluster delete_snapshot delete_db_snapshot
    delete_volume delete_log_group delete_queue purge_queue delete_secret recursive_delete`,
  ],
  [
    CLOUDS,
    'infrastructure.change',
    'Takes hosted infrastructure down',
    `terminate_instances stop_instances terminate_pod delete_stack delete_cluster delete_function delete_hosted_zone
    delete_namespace delete_namespaced_deployment delete_namespaced_persistent_volume_claim`,
  ],
  [CLOUDS, 'access.account', 'Removes an account', 'delete_user delete_users admin_delete_user'],
  [CLOUDS, 'publish.compute', 'Starts paid compute', 'run_instances create_instances create_training_job create_pod'],
  [
    AWS,
    'access.grant',
    'Changes who has access',
    'attach_user_policy attach_role_policy put_bucket_policy put_bucket_acl create_access_key',
  ],
  [
    STORES,
    'data.delete',
    'Deletes a collection or an index',
    'delete_collection recreate_collection delete_index delete_by_query delete_all_documents drop_table',
  ],
  [/imaplib|imapclient/i, 'data.queue', 'Deletes mail for good', 'expunge'],
  [/huggingface/, 'data.delete', 'Deletes from the Hugging Face Hub', 'delete_repo delete_folder super_squash_history'],
  [/./, 'publish.package', 'Publishes to the Hugging Face Hub', 'push_to_hub'],
  [
    /smtplib|nodemailer|sendgrid|slack|tweepy|telegram|boto3/i,
    'publish.message',
    'Sends a message, which cannot be taken back',
    'sendmail send_mail send_email send_raw_email chat_postMessage post_message create_tweet',
  ],
  [/smtplib|telegram/, 'publish.message', 'Sends a message, which cannot be taken back', 'send_message'],
  [/django\.core\.mail/, 'publish.message', 'Sends mail, which cannot be taken back', 'send_mass_mail send_mail'],
  [
    /ccxt|alpaca|binance|web3|ethers|solana|clob_client/i,
    'publish.payment',
    'Moves money',
    'create_order create_market_order submit_order post_order withdraw send_transaction send_raw_transaction',
  ],
  [
    SHOWN,
    'credentials.print-secret',
    'Prints a stored secret',
    'get_secret_value get_secret get_password access_secret_version read_secret_version',
  ],
];

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const reports =
  (rule: RuleId, reason: string, applies: (call: Call, script: ScriptEffects) => boolean): CallHandler =>
  (call, script) => {
    if (applies(call, script) && !script.mentions(PRETENDS)) script.danger(rule, reason);
  };

const isOn = ({ receiver }: Call, owner: RegExp): boolean => owner.test(receiver?.name ?? '');

/** Methods whose names are too common to count without their receiver or their arguments. */
const commonMethods: Library = {
  '.delete': reports(
    'data.delete',
    'Deletes hosted data; this cannot be undone.',
    (call, script) =>
      (isOn(call, /\.(?:Bucket|bucket|Table)\(\)(?:\.(?:objects|object_versions)\b.*)?$/) && script.mentions(CLOUDS)) ||
      (isOn(call, /\.(?:from|table)\(\)$/) && script.mentions(/supabase/i) && !script.mentions(/\.(?:eq|match)\(/)) ||
      (isOn(call, /\.repos$|\.get_repo\(\)$/) && script.mentions(/octokit|github/i)) ||
      (isOn(call, /\.indices$/) && script.mentions(STORES)),
  ),
  '.sync': reports(
    'data.delete',
    'Drops every table that the ORM knows; this cannot be undone.',
    (call) => isOn(call, /sequelize$/i) && isTrue(call.named.get('force')),
  ),
  '.create': needing(
    [/stripe/i],
    reports(
      'publish.payment',
      'Moves money through Stripe.',
      (call, script) => isOn(call, /stripe.*\.(?:refund|payout|transfer|charge)s?$/i) && !script.mentions(/\bsk_test_/),
    ),
  ),
};

const namedMethods = () =>
  SERVICE_METHODS.flatMap(([library, rule, effect, methods]) =>
    nameList(methods).map((method): Library => ({
      [`.${method} .${camelCase(method)}`]: reports(rule, `${effect} (${method}).`, (_, script) =>
        script.mentions(library),
      ),
    })),
  );

export const serviceCalls = (): Library => combined(commonMethods, ...namedMethods());
