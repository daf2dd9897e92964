/** Clouds and hosts whose commands are nouns followed by a verb: gcloud, az, doctl, heroku, fly, vercel and their kin. */
import type { Invocation, Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import type { Report, Tool } from '../../tool.js';
import { Call, joined, named, part } from '../call.js';
import { infrastructureRules, serviceRules } from './rules.js';
import { copiesObjects, mirrorsObjects } from './storage.js';

const verbs = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(' ', '|')})$`);

const DELETES = verbs('(?:batch-|bulk-)?delete(?:-.+)? del destroy rm remove purge terminate teardown wipe drop');
const STOPS = verbs('stop deallocate suspend shutdown power-?off kill pause');
const RESTARTS = verbs('restart reboot reset power-cycle redeploy reimage');
const READS = verbs('list(?:-.+)? ls describe show info status whoami version get-iam-policy get-value read');
const OTHERS = verbs(
  'help create add set get update deploy start ssh scp exec cp mv copy rsync upload download query login submit invoke call scale resize unset enable init link tail',
);
/** These groups manage the command line's own settings, not anything in the cloud. */
const LOCAL = verbs(
  'config configure components extension plugins auth context alias topic cache bicep completion emulators',
);
const DATABASE_RESET = /^(?:pg|db) reset$/;

const readOptions =
  optionReader(`h|help q|quiet y|yes f|force r|recursive dry-run project= account= configuration= z|zone= region=
  format= filter= verbosity= impersonate-service-account= billing-project= subscription= g|resource-group= n|name= o|output= query=
  a|app= remote= confirm= t|token= access-token= context= scope= cwd= e|env= config= profile= C|command= scripts= m|method= u|url= uri=
  num-nodes= size= node-count= replicas= ids= location= project_id= dataset_id=`);

const isVerb = ({ text }: Word): boolean => [DELETES, STOPS, RESTARTS, READS, OTHERS].some((kind) => kind.test(text));

/** The subcommand ends at the first verb, so `describe delete` describes something that is called "delete". */
function read(invocation: Invocation): Call {
  const options = readOptions(invocation.args);
  const [first] = options.operands;
  // Heroku and Netlify join the words with colons.
  if (first && /^[a-z-]+(?::[a-z-]+)+$/.test(first.text)) {
    options.operands.splice(0, 1, ...first.text.split(':').map((text) => part(first, text)));
  }
  const commandFollows = first?.text === 'run' && invocation.program !== 'gcloud';
  const length = commandFollows ? 1 : options.operands.slice(0, options.separator).findIndex(isVerb) + 1;
  const path = options.operands.splice(0, length);
  if (options.separator !== undefined) options.separator -= length;
  return new Call(invocation, path, [], options);
}

function inspectPayload(call: Call, report: Report): void {
  const { program, args } = call.invocation;
  const remote = program !== 'railway';
  const code = [
    ...(call.verb === 'ssh' || call.verb === 'exec' ? call.values('command') : []),
    ...call.values('scripts'),
  ];
  if (call.verb === 'ssh' && call.trailing?.[0]?.text.startsWith('-') === false) code.push(joined(call.trailing));
  if (call.verb === 'run') {
    const start = call.operands[0] ? args.indexOf(call.operands[0]) : -1;
    const words = args
      .slice(start)
      .filter(
        (word) =>
          !call.options.all.some(({ name, word: own, value }) => name === 'app' && (own === word || value === word)),
      );
    if (start >= 0) code.push(joined(words));
  }
  for (const text of code) report.evaluates('bash', text, { remote });
}

function inspect(invocation: Invocation, report: Report): void {
  const call = read(invocation);
  const { verb, path, operands } = call;
  const nouns = path.slice(0, -1).map(({ text }) => text);
  if (call.flag('help', 'dry-run') || LOCAL.test(nouns[0] ?? '')) return;
  inspectPayload(call, report);
  if (verb === 'rsync') mirrorsObjects('delete-unmatched-destination-objects')(call, report);
  else if (verb === 'cp' || verb === 'mv' || verb === 'scp') copiesObjects(call, report);

  const names = named([...call.values('name', 'app', 'ids'), ...operands], '');
  const what = [...nouns, names].join(' ').trim() || 'the deployment';
  const method = call.find('method');
  const zero = [...operands, ...call.values('num-nodes', 'size', 'node-count', 'replicas')].find(({ text }) =>
    /(?:^|=)0$/.test(text),
  );
  const takesDown = invocation.program === 'railway' && operands[0]?.text === 'down';
  if (
    DELETES.test(verb) ||
    DATABASE_RESET.test(`${nouns.at(-1)} ${verb}`) ||
    method?.value?.text.toLowerCase() === 'delete' ||
    takesDown
  ) {
    call.danger(
      report,
      infrastructureRules.cloudDelete,
      `Deletes ${what} through ${invocation.program}; this cannot be undone.`,
      method,
    );
  } else if (STOPS.test(verb) || (/^(?:scale|resize)$/.test(verb) && zero)) {
    call.danger(report, serviceRules.remoteStop, `Stops ${what}; whatever depends on it is interrupted.`, zero);
  } else if (RESTARTS.test(verb) && !(verb === 'redeploy' && invocation.program !== 'az')) {
    call.danger(report, serviceRules.remoteRestart, `Restarts ${what}, which interrupts it for a moment.`);
  }
}

export const providers: Tool = {
  programs:
    `gcloud bq az azd doctl heroku fly flyctl vercel netlify ntl railway wrangler firebase hcloud linode-cli vultr-cli scw oci
    ibmcloud openstack civo exo yc aliyun cf eb amplify pscale neonctl turso databricks render koyeb modal`.split(
      /\s+/,
    ),
  inspect,
  canonical: (invocation) => read(invocation).canonical(),
  readOnly(invocation) {
    const call = read(invocation);
    if (call.path.length === 0) return call.operands.length === 0 && call.flag('help', 'version') !== undefined;
    // A verb that is not known could stand before the one that was found, as in `instances frobnicate list`.
    return (
      READS.test(call.verb) &&
      call.path.length <= 4 &&
      !call.path.some(({ text }) => /^(?:secrets?|keys?|credentials?|keyvault|config|env|variables)$/.test(text))
    );
  },
};
