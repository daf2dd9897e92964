/** Every key of a policy document and of a scan-rule file. */
import type { EnvType, Shell } from '#contract';
import type { Written } from '../problem.js';
import { idShape, operation, ruleShape, verdict } from './rule-shape.js';
import {
  choice,
  durationOrOff,
  exactText,
  flag,
  formatted,
  identifier,
  positiveNumber,
  text,
  time,
  wholeNumber,
} from './scalars.js';
import {
  described,
  dictionary,
  json,
  list,
  orItsList,
  section,
  type JsonSchema,
  type Shape,
  type ValueOf,
} from './shape.js';

// Spelled out, so that reading a policy does not load the API's schemas.
const backends = [
  'local',
  'ssh',
  'docker',
  'singularity',
  'modal',
  'daytona',
  'vercel_sandbox',
] as const satisfies EnvType[];
const shells = ['bash', 'powershell', 'cmd'] as const satisfies Shell[];

const DAY = 86_400;
const texts = list(text);
const ruleset = wholeNumber(1, 2);
const size = formatted(/^[1-9]\d{0,14}[bkmgBKMG]?$/, 'a size, such as 512m or 2g');
const unattendedMode = choice(['deny', 'approve'], { false: 'deny' });

const approvals = section({
  mode: described(
    'Who settles a flagged action: a person (manual, the default), a model first (smart), or nobody (off).',
    choice(['manual', 'smart', 'off'], { true: 'manual', false: 'off' }),
  ),
  timeout: described(
    'Seconds to wait for an answer; none means deny. Default 300.',
    wholeNumber(1, 7 * DAY, 'seconds'),
  ),
  unattended_mode: described('What an ask becomes when nobody can answer. Default deny.', unattendedMode),
  cron_mode: described("Hermes' name for unattended_mode.", unattendedMode),
  default: described('Another name for defaults.command.', verdict),
  allow_yolo: described('Whether an agent\'s "yolo": true counts. Default false.', flag),
  container_guards: described(
    'In an isolated backend, keep the findings that reach outside it (outward, the default) or none (off).',
    choice(['outward', 'off'], { false: 'off' }),
  ),
  allow_self_approval: described('Whether the person who asked may approve. Default true.', flag),
  session_idle: described(
    'Seconds without use after which a "session" grant ends. Default 3600.',
    wholeNumber(1, 30 * DAY, 'seconds'),
  ),
  host_ask: described("Whether a hook may hand an ask to the person at the agent's terminal. Default false.", flag),
  deny: described('Globs of commands that are denied in every mode and backend.', texts),
  ask: described('Globs of commands that a person decides.', texts),
});

const defaults = section({
  command: described('A command that is not known to be read-only. Default allow.', verdict),
  file_read: described('Reading a file, with a tool or a command. Default allow.', verdict),
  file_write: described('Writing or deleting a file, with a tool or a command. Default allow.', verdict),
  url: described('Reaching a host, with a tool or a command. Default allow.', verdict),
  tool: described('Calling an MCP tool. Default allow.', verdict),
});

const offline = section({
  max_age: described(
    'How old a copy of the policy may be for an agent to decide from it, such as 1h. Default off.',
    durationOrOff(30 * DAY),
  ),
  max_decisions: described(
    'How many of those decisions may wait on one machine for their upload. Default 5000.',
    wholeNumber(1, 50_000, 'decisions'),
  ),
});

const gateway = section({
  allowed_users: described(
    'Who may talk to an agent: user ids by platform.',
    dictionary(list(identifier), '{ telegram: ["123456789"] }'),
  ),
  auth: section({
    mode: described(
      'Whether others may join with a pairing code (dm_pairing, the default) or not (allowlist).',
      choice(['dm_pairing', 'allowlist']),
    ),
    code_expiry: described('Minutes for which a pairing code is valid. Default 10.', wholeNumber(1, 10_080, 'minutes')),
  }),
});

const image = formatted(/^[^\s-][^\n\0]{0,1023}$/, "an image's name or path");

const terminal = section({
  backend: described('The sandbox that `gatehouse sandbox` describes. Default local.', choice(backends)),
  docker: section({
    image: described('The image to run.', image),
    allowed_mounts: described('The only host folders that a container may mount.', texts),
    network: described('The Docker network. Default bridge.', formatted(/^\w[\w.-]{0,127}$/, 'a name, such as none')),
    memory: described('The memory limit. Default 2g.', size),
    cpus: described('The CPU limit. Default 2.', positiveNumber),
    pids_limit: described('The limit on processes. Default 256.', wholeNumber(1, 4_194_304, 'processes')),
    tmpfs_size: described('The size of /tmp. Default 512m.', size),
  }),
  singularity: section({
    image: described('The image to run.', image),
    writable: described('Whether the image may be written to. Default false.', flag),
  }),
});

const denyAndAsk = section({ deny: texts, ask: texts });

const sharedFileSettings = section(
  {
    path: text,
    skip_invalid: described('Skip the lines that are no rule, with a warning. Default false.', flag),
    include_apex: described('Read *.example.com as example.com and its subdomains. Default false.', flag),
  },
  ['path'],
);

/** Its value is the file's name. */
export interface SharedFile extends Written<string> {
  readonly skipInvalid: boolean;
  readonly includeApex: boolean;
}

/** A file's name, or a mapping with its settings. */
const sharedFile: Shape<SharedFile> = {
  schema: { anyOf: [text.schema, sharedFileSettings.schema] },
  read(node, path, reading) {
    const settings = node.kind === 'mapping' ? sharedFileSettings.read(node, path, reading) : undefined;
    const name = settings ? settings.path : text.read(node, path, reading);
    const [skipInvalid = false, includeApex = false] = [settings?.skip_invalid?.value, settings?.include_apex?.value];
    return name && { ...name, path, skipInvalid, includeApex };
  },
};

const security = section({
  ssrf_protection: described('Deny URLs on loopback, private and metadata addresses. Default true.', flag),
  ssrf_exempt: described('Hosts and ranges that the SSRF guard lets through; never cloud metadata.', texts),
  website_blocklist: described(
    'Sites that are denied: a list of rules, or a mapping.',
    orItsList(
      {
        enabled: described('Default true.', flag),
        domains: described('Domains with their subdomains, *. wildcards, addresses and CIDR ranges.', texts),
        shared_files: described('Files of one rule a line, relative to the policy file.', list(sharedFile)),
      },
      'domains',
    ),
  ),
  paths: described('Globs of paths, for file tools and shell commands alike.', denyAndAsk),
  tools: described('Globs of MCP tools, as SERVER/TOOL.', denyAndAsk),
  credential_redaction: described('Mask secrets in what passes to tools. Default true.', flag),
  custom_redaction_patterns: described(
    'More secrets to mask: an RE2 expression and its replacement (default ****).',
    list(section({ pattern: exactText, replacement: exactText }, ['pattern'])),
  ),
  tirith_scanning: described('Scan the content of files. Default true.', flag),
  tirith_policy_dir: described('A folder of scan-rule files, relative to the policy file.', text),
});

const testContext = section({
  workspace: exactText,
  unsaved: texts,
  repository: exactText,
  branch: exactText,
  kube_context: exactText,
  cloud_profile: exactText,
});

const testSession = section({ categories: texts, fetched: flag, denied: wholeNumber(0, 256) });

const test = section(
  {
    name: described('Shown when the test fails.', text),
    command: exactText,
    shell: choice(shells),
    cwd: text,
    url: text,
    path: text,
    operation: described('With path. Default read.', operation),
    content: described('With path: what the file holds.', exactText),
    tool: described('SERVER/TOOL.', formatted(/^[^/]+\/.+$/, 'SERVER/TOOL')),
    arguments: described("With tool: the call's arguments.", json),
    mount: described('A mount that a container asks for, as `docker run -v` takes it.', text),
    platform: described('With user_id.', text),
    user_id: identifier,
    env_type: choice(backends),
    unattended: flag,
    yolo: flag,
    fleet: described('Run it for this fleet only.', identifier),
    agent: described("The name of the agent's key.", identifier),
    owner: described("The owner of the agent's key.", identifier),
    labels: described("The labels of the agent's key.", dictionary(exactText, '{ tier: intern }')),
    context: described('Where the agent is.', testContext),
    session: described('What the session did before.', testSession),
    // Every section has an `at` of its own: its place.
    time: { ...described('When it asks. By default, at the publication.', time), key: 'at' },
    expect: verdict,
    would: described('The verdict if what is monitored were enforced.', verdict),
    rule: described('The id of the rule that must decide, or that would.', text),
  },
  [['expect', 'would']],
);

export const policyShape = section({
  ruleset: described(
    'Which built-in rules are enforced: 1 or 2. Writing 2 also refuses an entry that can never match. Default 2, or 1 for a tenant older than ruleset 2.',
    ruleset,
  ),
  enforcement: described(
    'With monitor, all but the hardline floor is allowed, and what would have happened is recorded. Default enforce.',
    choice(['enforce', 'monitor']),
  ),
  defaults: described('The verdict for what no allow rule or allowlist entry covers.', defaults),
  rules: described('What is allowed, asked about or denied: for whom, where and when.', list(ruleShape)),
  approvals,
  command_allowlist: described('Globs of commands, or rule:ID, that need no approval.', texts),
  offline: described('Whether agents decide by themselves while the server cannot be reached.', offline),
  gateway,
  terminal,
  security,
  delegate: described("Keys that a fleet may set more loosely than the organisation's policy does.", texts),
  tests: described('Verdicts that must hold; a failure refuses the publication.', list(test)),
});

export const scanFileShape = section({
  rules: list(
    section(
      {
        id: idShape,
        pattern: exactText,
        message: text,
        verdict: choice(['ask', 'deny']),
        paths: texts,
      },
      ['id', 'pattern'],
    ),
  ),
});

/** A document as its author wrote it: nothing defaulted, every value with its line. */
export type WrittenPolicy = ValueOf<typeof policyShape>;
export type WrittenTest = ValueOf<typeof test>;

export const policyJsonSchema: JsonSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'Gatehouse policy',
  ...policyShape.schema,
};
