/** The AWS command line, whose operations are named regularly enough to be judged by their verb. */
import { withText, type Word } from '../../invocation.js';
import { anyOf } from '../../name-lists.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { judgeHostedDatabase } from '../databases/hosted.js';
import { danger, defineProgram } from '../define.js';
import { copiesObjects, deletesObjects, mirrorsObjects } from './storage.js';

const DELETES = anyOf(`(?:(?:batch|admin|force|bulk)-)?(?:delete|terminate|destroy|purge|deregister)(?:-.+)?
  remove-(?!tags).+ schedule-key-deletion release-address release-hosts close-account disable-key
  leave-organization`);
const STOPS = /^stop-(?!query|build|execution|pipeline-execution|.*-job)/;
const RESTARTS = /^(?:reboot|restart)-/;
const READS =
  /^(?:describe|list)-|^get-caller-identity$|^(?:filter-log-events|get-log-events|tail|wait|head-(?:object|bucket))$/;
const IDENTIFIES = /(?:^|-)(?:ids?|names?|arns?|identifier|bucket|key|cluster|service|url)$/;
const FILE = /^fileb?:\/\//;

/** The value of an option that is not defined is the argument after it. */
function valueAfter({ invocation: { args } }: Call, wanted: (name: string) => boolean): Word | undefined {
  const at = args.findIndex(({ text }) => text.startsWith('--') && wanted(text.slice(2).replace(/=.*/s, '')));
  const option = args[at];
  return option?.text.includes('=') ? withText(option, option.text.replace(/^[^=]*=/, '')) : option && args[at + 1];
}

/** The commands in `--parameters`, in its shorthand (`commands=a,b`) or as JSON. */
function commandsIn(parameters: Word): Word[] {
  const list = /commands?"?\s*[=:]\s*(.*)/s.exec(parameters.text)?.[1];
  if (list === undefined) return [];
  const quoted = /^\[?\s*["']/.test(list) ? [...list.matchAll(/"((?:\\.|[^"\\])*)"|'([^']*)'/g)] : undefined;
  const texts = quoted?.map(([, double, single]) => double?.replace(/\\(["\\])/g, '$1') ?? single ?? '');
  return (texts ?? list.replace(/^\[|\]$/g, '').split(',')).map((text) => withText(parameters, text));
}

const wantsHelp = ({ invocation: { args } }: Call): boolean =>
  args.at(-1)?.text === 'help' && !args.at(-2)?.text.startsWith('-');

function operation(call: Call, report: Report): void {
  const [service, action] = call.operands;
  if (!service || !action || wantsHelp(call) || call.find('generate-cli-skeleton')) return;
  judgeHostedDatabase(call.invocation, report);
  for (const file of call.invocation.args)
    if (FILE.test(file.text)) report.sends(withText(file, file.text.replace(FILE, '')));
  for (const code of [...call.values('command'), ...call.values('parameters').flatMap(commandsIn)]) {
    report.evaluates('bash', code, { remote: true });
  }

  const target = valueAfter(call, (name) => IDENTIFIES.test(name) && name !== 'endpoint-url');
  const what = `${service.text} ${action.text}${target ? ` on ${target.text}` : ''}`;
  const count = call.find('desired-count', 'desired-capacity');
  const dropsRecords = call.values('change-batch').find(({ text }) => /\bDELETE\b/.test(text));
  if (dropsRecords || DELETES.test(action.text)) {
    const reason = `Runs ${what}, which deletes it from the AWS account.`;
    call.danger(report, 'infrastructure.cloud-delete', reason, service, action, dropsRecords);
  } else if (STOPS.test(action.text) || (count?.value?.text === '0' && !action.text.startsWith('create-'))) {
    call.danger(report, 'service.remote-stop', `Runs ${what}, which stops it.`, service, action, count);
  } else if (RESTARTS.test(action.text)) {
    call.danger(report, 'service.remote-restart', `Runs ${what}, which interrupts it for a moment.`, service, action);
  }
}

const unlessHelp = (inspect: typeof operation) => (call: Call, report: Report) => {
  if (!wantsHelp(call)) inspect(call, report);
};
const printsKey = danger('credentials.print-stored', 'Prints the stored secret key of the AWS account.');

export const aws = defineProgram({
  names: 'aws aws2 awslocal',
  options: `profile= region= output= query= endpoint-url= color= ca-bundle= cli-read-timeout= cli-connect-timeout=
    cli-binary-format= dryrun|dry-run no-dry-run exclude= include= acl= storage-class= sse= content-type=
    cache-control= metadata= command= parameters= change-batch= desired-count= desired-capacity=`,
  readOnly: 's3 ls, configure list, configure list-profiles',
  commands: {
    's3 rm, s3 rb': unlessHelp(deletesObjects),
    's3 cp, s3 mv': copiesObjects,
    's3 sync': mirrorsObjects('delete'),
    'configure export-credentials': unlessHelp(printsKey),
    'configure get': (call, report) => /secret|token/.test(call.operands[0]?.text ?? '') && printsKey(call, report),
  },
  default: { inspect: operation, readOnly: ({ operands }) => READS.test(operands[1]?.text ?? '') },
});
