/** Clouds and hosts whose commands are nouns followed by a verb: gcloud, az, doctl, heroku, fly, vercel and the like. */
import { joinWords, withText, type Invocation, type Word } from '../../invocation.js';
import { anyOf } from '../../name-lists.js';
import { optionReader, type Options } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { Call } from '../call.js';
import { listed } from '../common.js';
import { judgeHostedDatabase } from '../databases/hosted.js';
import { copiesObjects, mirrorsObjects } from './storage.js';

const DELETES = /^(?:(?:batch-|bulk-)?delete(?:-.+)?|del|destroy|rm|remove|purge|terminate|teardown|wipe|drop|down)$/;
const STOPS = /^(?:stop|deallocate|suspend|shutdown|power-?off|kill|pause)$/;
const RESTARTS = /^(?:restart|(?:force-)?reboot|reset|power-cycle|reimage)$/;
const READS = /^(?:list(?:-.+)?|ls|describe|show|info|status|whoami|version|get-iam-policy|read|what-if|validate)$/;
const OTHER_VERBS =
  anyOf(`(?:create|add|set|get|update|remove|upload|download|execute)(?:-.+)? help deploy start ssh scp
  exec cp mv copy rsync sync query login submit invoke call scale resize unset enable init link
  tail publish trigger send connect psql shell`);
/** These groups manage the command line's own settings, not anything in the cloud. */
const LOCAL = /^(?:config|configure|components|extension|plugins|auth|context|alias|cache|bicep|completion)$/;
const SECRETS = /^(?:secrets?|keys?|credentials?|keyvault|config|env|variables|appsettings)$/;
/** Options of az that, with these values, make any subcommand delete. */
const DELETING_VALUES = new Map([
  ['method', 'delete'],
  ['mode', 'complete'],
  ['delete-destination', 'true'],
]);
const SWITCH =
  /^(?:.|help|quiet|yes|force|recursive|dry-run|async|no-.*|debug|verbose|json|local|remote|only-show-errors)$/;

const readOptions =
  optionReader(`h|help q|quiet y|yes f|force r|recursive dry-run project= account= configuration= z|zone= region=
    format= filter= verbosity= subscription= g|resource-group= n|name= o|output= query= a|app= confirm= t|token=
    e|env= config= c|C|command= scripts= m|method= mode= delete-destination= u|url= num-nodes= size= node-count=
    replicas= ids= location=`);

const isVerb = ({ text }: Word): boolean =>
  [DELETES, STOPS, RESTARTS, READS, OTHER_VERBS].some((kind) => kind.test(text));

/** The subcommand ends at its first verb, so `describe delete` describes something that is called "delete". */
function pathLength({ program, args }: Invocation, { all, operands, separator }: Options): number {
  const first = operands[0]?.text;
  const grouped = program === 'gcloud';
  if (first === 'run' && !grouped) return 1;
  const takesValue = new Set<Word | undefined>(
    all.filter(({ name, value }) => !value && !SWITCH.test(name)).map(({ word }) => word),
  );
  const values = new Set(args.filter((_, at) => takesValue.has(args[at - 1])));
  const isVerbAt = (word: Word, at: number) =>
    word.text === 'run' ? at > 1 : isVerb(word) && !(at === 0 && grouped && first === 'deploy');
  const candidates = operands.slice(0, separator);
  const certain = candidates.findIndex((word, at) => isVerbAt(word, at) && !values.has(word));
  return 1 + (certain >= 0 ? certain : candidates.findIndex(isVerb));
}

function read(invocation: Invocation): Call {
  const options = readOptions(invocation.args);
  const [first] = options.operands;
  // Heroku and Netlify join the words with colons.
  if (first && /^[a-z-]{1,40}(?::[a-z-]{1,40}){1,4}$/.test(first.text)) {
    options.operands.splice(0, 1, ...first.text.split(':').map((text) => withText(first, text)));
  }
  const path = options.operands.splice(0, pathLength(invocation, options));
  if (options.separator !== undefined) options.separator -= path.length;
  return new Call(invocation, path, [], options);
}

/** `heroku run -a shop rm -r tmp`: everything from the first operand on, but for the app. */
function commandOf(call: Call): Word[] {
  const { args } = call.invocation;
  const [first] = call.operands;
  const own = new Set(call.every('app').flatMap(({ word, value }) => [word, value]));
  return first ? args.slice(args.indexOf(first)).filter((word) => !own.has(word) && word.text !== '--') : [];
}

function inspectPayload(call: Call, report: Report): void {
  const { verb, trailing, invocation } = call;
  const code = call.values('scripts');
  if (verb === 'ssh' || verb === 'exec') code.push(...call.values('command'));
  if (verb === 'ssh' && trailing?.[0]?.text.startsWith('-') === false) code.push(joinWords(trailing));
  const command = verb === 'run' && call.path.length === 1 ? commandOf(call) : undefined;
  // Railway starts the program itself, so its arguments keep their quoting.
  if (command && command.length > 1 && invocation.program === 'railway') report.runs(command);
  else if (command) code.push(joinWords(command));
  for (const text of code) report.evaluates('bash', text, { remote: invocation.program !== 'railway' });
}

function inspect(invocation: Invocation, report: Report): void {
  const call = read(invocation);
  const { verb, path, operands } = call;
  const nouns = path
    .slice(0, -1)
    .map(({ text }) => text)
    .filter((noun) => noun !== 'alpha' && noun !== 'beta');
  if (call.flag('help', 'dry-run') || LOCAL.test(nouns[0] ?? '')) return;
  judgeHostedDatabase(invocation, report);
  inspectPayload(call, report);
  if (verb === 'rsync') mirrorsObjects('delete-unmatched-destination-objects')(call, report);
  else if (verb === 'cp' || verb === 'mv' || verb === 'scp') copiesObjects(call, report);

  const given = call.values('name', 'app', 'ids', 'url');
  const target = listed(given.length > 0 ? given : operands.slice(0, 1));
  const what = nouns.length > 0 ? `${nouns.join(' ')}${target && ` "${target}"`}` : target || 'the deployment';
  const deleting = call.options.all.find(
    ({ name, value }) => DELETING_VALUES.get(name) === value?.text.toLowerCase() && value,
  );
  const counts = /^(?:scale|resize)$/.test(verb)
    ? [...operands, ...call.values('num-nodes', 'size', 'node-count', 'replicas')]
    : [];
  const zero = counts.find(({ text }) => /(?:^|=)0$/.test(text));
  if ((deleting && !READS.test(verb)) || DELETES.test(verb)) {
    const reason = `Deletes ${what} through ${invocation.program}; this cannot be undone.`;
    call.danger(report, 'infrastructure.cloud-delete', reason, deleting);
  } else if (zero || STOPS.test(verb)) {
    call.danger(report, 'service.remote-stop', `Stops ${what}; whatever depends on it is interrupted.`, zero);
  } else if (RESTARTS.test(verb) && !nouns.some((noun) => noun === 'pg' || SECRETS.test(noun))) {
    call.danger(report, 'service.remote-restart', `Restarts ${what}, which interrupts it for a moment.`);
  }
}

export const providers: Program = {
  names: `gcloud bq az azd doctl heroku fly flyctl vercel netlify ntl railway wrangler firebase hcloud linode-cli
      vultr-cli scw oci ibmcloud openstack civo exo yc cf eb amplify pscale neonctl turso databricks render koyeb
      modal`,
  inspect,
  canonical: (invocation) => read(invocation).canonical(),
  readOnly(invocation) {
    const call = read(invocation);
    const { path, operands } = call;
    if (path.length === 0) return operands.length === 0 && call.flag('help', 'version') !== undefined;
    // In a longer path the verb that was found may be a name, after a verb that is not known.
    return READS.test(call.verb) && path.length <= 4 && !path.some(({ text }) => SECRETS.test(text));
  },
};
