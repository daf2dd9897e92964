/** What an HTTP request does at the other end, whichever client sends it. */
import type { Word } from '../invocation.js';
import { anyOf } from '../name-lists.js';
import type { Report } from '../program.js';
import type { RuleId } from '../rules.js';
import { hostOf, THIS_MACHINE } from '../sent-secrets.js';

export interface WebRequest {
  /** Absent when the client chooses it by whether there is a body. */
  readonly method?: Word;
  readonly url: Word;
  readonly body: readonly Word[];
}

export interface RequestEffect {
  readonly rule: RuleId;
  readonly reason: string;
  readonly cause: Word;
}

/** What a request that is no GET does, by its address. */
type Endpoint = readonly [address: RegExp, rule: RuleId, effect: string];

const LONGEST_READ = 4096;
const MUTATION = /\bmutation\b[^{}]{0,256}\{/;
const QUOTED_TEXT = /\\"[^"]{0,256}\\"/g;
/** `deleteVolume(` and `volumeDelete(`. */
const DELETING_FIELD =
  /\b(?:delete|destroy|purge|wipe|terminate)\w*\s*[({]|[a-z_](?:Delete|Destroy|Purge|Wipe|Terminate)\w{0,40}\s*[({]/;

/** Addresses without their scheme. */
const SENDS_MESSAGE = anyOf(
  String.raw`hooks\.slack\.com/.* slack\.com/api/chat\.(?:post|schedule).* (?:\w+\.)?discord(?:app)?\.com/api/(?:v\d+/)?(?:webhooks/.*|channels/.*/messages)
  api\.telegram\.org/bot.*/send.* [\w.-]+\.webhook\.office\.com/.* chat\.googleapis\.com/.*/messages.*
  api\.sendgrid\.com/v3/mail/send api(?:\.eu)?\.mailgun\.net/.*/messages api\.postmarkapp\.com/email.* api\.resend\.com/emails.*
  api\.brevo\.com/v3/smtp/email api\.mailjet\.com/.*/send [\w.]+\.mailchimp\.com/.*/actions/send api\.twilio\.com/.*/(?:Messages|Calls).*
  gmail\.googleapis\.com/.*/send graph\.microsoft\.com/.*/sendMail api\.(?:twitter|x)\.com/2/tweets ntfy\.sh/.* api\.pushover\.net/.*
  bsky\.social/xrpc/.*createRecord graph\.(?:facebook|instagram|threads)\.(?:com|net)/.*/(?:messages|feed|\w+_publish)
  api\.linkedin\.com/.*/(?:ugcPosts|posts) oauth\.reddit\.com/api/(?:submit|comment) dev\.to/api/articles .*/api/v1/statuses
  .*/wp-json/wp/v2/posts api\.line\.me/v2/bot/message/.* app\.loops\.so/api/v1/transactional api\.agentmail\.to/.*/send
  events\.pagerduty\.com/.* open\.feishu\.cn/open-apis/bot/.* oapi\.dingtalk\.com/robot/send.*
  \$\{?(?:env:)?\w*(?:SLACK|DISCORD|TEAMS|CHAT)\w*HOOK\w*\}?`,
  'i',
);
const MOVES_MONEY = anyOf(
  String.raw`api\.stripe\.com/v1/(?:charges|refunds|payouts|transfers|payment_intents|subscriptions|invoices/.*/pay)\b.*
  api(?:-m)?\.paypal\.com/v\d/(?:payments/.*|checkout/orders/.*/capture) connect\.squareup\.com/v2/(?:payments|refunds)
  api\.alpaca\.markets/v2/orders f?api\.binance\.(?:com|us)/.*/(?:order|withdraw/apply) api\.coinbase\.com/.*/(?:orders|transactions)
  api\.kraken\.com/0/private/(?:AddOrder|Withdraw) clob\.polymarket\.com/orders? .*\.myshopify\.com/admin/.*/refunds\.json`,
);
const RECONFIGURES = anyOf(
  String.raw`api\.cloudflare\.com/.*/(?:dns_records|settings|rulesets)(?:/.*)? api\.vercel\.com/v\d+/projects/.*/env(?:/.*)?
  api\.render\.com/.*/env-vars(?:/.*)? api\.heroku\.com/apps/.*/config-vars api\.supabase\.com/v1/projects/.*/(?:config/.*|pause)
  api\.godaddy\.com/v1/domains/.*/records.* api\.digitalocean\.com/v2/domains/.*/records.*`,
);
/** With no filter, PostgREST changes every row, and Firebase replaces the whole tree. */
const WHOLE_DATASET =
  /^(?:PATCH [^?]*\/rest\/v1\/\w+$|PUT [\w.-]+\.(?:firebaseio\.com|firebasedatabase\.app)\/\w*\.json)/;

const DEPLOYS = anyOf(
  String.raw`api\.vercel\.com/v\d+/(?:integrations/deploy/.*|deployments) api\.netlify\.com/(?:build_hooks/.*|.*/deploys)
  api\.render\.com/(?:deploy/.*|.*/deploys) api\.cloudflare\.com/.*/deploy_hooks/.* \$\{?(?:env:)?\w*DEPLOY\w*HOOK\w*\}?`,
);
const STARTS_COMPUTE = anyOf(
  String.raw`cloud\.lambda(?:labs\.com|\.ai)/.*/launch rest\.runpod\.io/v1/pods console\.vast\.ai/.*/asks/.*
  api\.digitalocean\.com/v2/droplets api\.hetzner\.cloud/v1/servers api\.linode\.com/v4/linode/instances`,
);
const PASTE_SITE =
  /^(?:www\.)?(?:0x0\.st|transfer\.sh|file\.io|paste\.rs|(?:dpaste|pastebin|hastebin|bashupload)\.(?:com|org)|sprunge\.us|ix\.io|(?:litterbox\.)?catbox\.moe|tmpfiles\.org|temp\.sh|uguu\.se|\w+\.gofile\.io|api\.imgur\.com)(?:\/|$)/;

const SERVICES: readonly Endpoint[] = [
  [SENDS_MESSAGE, 'publish.message', 'Sends a message that cannot be taken back'],
  [
    /\/(?:campaigns?|newsletters?|broadcasts?|e?mails?|sms)\/(?:[^/]+\/)?send$/,
    'publish.message',
    'Sends a message that cannot be taken back',
  ],
  [MOVES_MONEY, 'publish.payment', 'Moves money'],
  [DEPLOYS, 'publish.deploy', 'Starts a deployment'],
  [RECONFIGURES, 'infrastructure.change', 'Changes the settings of a live service'],
  [STARTS_COMPUTE, 'publish.compute', 'Starts paid compute'],
  [PASTE_SITE, 'publish.make-public', 'Puts a file where anyone with the link can read it'],
];

const CODE_HOST = /^(?:api\.github\.com|[^/]*gitlab[^/]*\/api\/v4)(?=\/)/;
export const CODE_HOST_ENDPOINTS: readonly Endpoint[] = [
  [/\/(?:protection|rulesets|protected_branches)\b/, 'access.protection-off', 'Changes how branches are protected'],
  [/\/(?:pulls|merge_requests)\/[^/]+\/merge$|\/merges$/, 'publish.merge', 'Merges a branch'],
  [/\/(?:collaborators|memberships?|members|invitations)(?:\/|$)/, 'access.grant', 'Changes who has access'],
  [/\/(?:keys|deploy_keys|secrets|access_tokens)(?:\/|$)/, 'access.token', 'Changes a key or a secret'],
  [/\/releases$/, 'publish.package', 'Publishes a release'],
  [/\/(?:deployments|pending_deployments)$/, 'publish.deploy', 'Starts or approves a deployment'],
  [/^\/?repos\/[^/]+\/[^/]+\/transfer$/, 'infrastructure.change', 'Gives the repository to another owner'],
];
const MAKES_PUBLIC = /\bprivate"?\s*:?[=:]\s*false|\bvisibility"?\s*[=:]\s*"?public/i;

/** Many APIs delete by POST. The verb ends the path, or is the value of a parameter such as `action`. */
const DELETING_PATH =
  /[/:._](?:(?:batch|bulk)[-_]?)?(?:delete|destroy|purge|wipe|truncate|terminate)(?:[-_]?(?:all|many|by_query))?$|\/(?:db|database|data)\/(?:reset|drop|clear)$|\/(?:reset|drop|clear)[-_](?:db|database|data|all)$/i;
const DELETING_PARAMETER = /[?&](?:action|op|_method)=(?:delete|destroy|purge|wipe)/i;
const REBUILT = /cache|preview|validate/i;
const TAKES_SQL = /\/(?:query|sql|exec_sql|statements?)$|:8123$|clickhouse/;
const LOSING_SQL =
  /(?:^|["=;])\s{0,8}(?:drop (?:table|database|schema)\b|truncate \w|delete from [\w.\\"]{1,80}\s{0,8}(?:[;"]|$))/i;

const MUTATIONS: readonly Endpoint[] = [
  [
    /\b(?:mergePullRequest|enablePullRequestAutoMerge|mergeRequestAccept)\s*\(/,
    'publish.merge',
    'Merges a pull request',
  ],
  [/\bpod(?:FindAndDeploy|Rent)\w{0,40}\s*\(/, 'publish.compute', 'Starts paid compute'],
  [/[a-z](?:Deploy|Redeploy|Rollback)(?:V\d)?\s*\(/, 'publish.deploy', 'Starts a deployment'],
  [/\brefundCreate\s*\(/, 'publish.payment', 'Moves money'],
];

export const deletingMutation = (body: readonly Word[]): Word | undefined => mutationOf(DELETING_FIELD, body);

export function effectOfMutation(body: readonly Word[]): RequestEffect | undefined {
  for (const [field, rule, effect] of MUTATIONS) {
    const cause = mutationOf(field, body);
    if (cause) return { rule, reason: `${effect} through a GraphQL mutation.`, cause };
  }
  return undefined;
}

function mutationOf(field: RegExp, body: readonly Word[]): Word | undefined {
  return body.find((word) => {
    const text = word.text.slice(0, LONGEST_READ);
    const start = text.search(MUTATION);
    return start >= 0 && field.test(text.slice(text.indexOf('{', start)).replace(QUOTED_TEXT, ''));
  });
}

export function effectOfRequest({ method, url, body }: WebRequest): RequestEffect | undefined {
  const verb = method?.text.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  const host = hostOf(url.text);
  if (THIS_MACHINE.test(host)) return undefined;
  const address = url.text.slice(0, LONGEST_READ).replace(/^https?:\/\//i, '');
  const path = address.replace(/\/?(?:[?#].*)?$/s, '');
  const writes = /^(?:POST|PUT|PATCH)$/.test(verb);
  const inBody = (pattern: RegExp) => body.find(({ text }) => pattern.test(text.slice(0, LONGEST_READ)));
  const through = (rule: RuleId, effect: string, cause = url) => ({
    rule,
    reason: `${effect} through ${host}.`,
    cause,
  });

  const namesDeletion = (DELETING_PATH.test(path) || DELETING_PARAMETER.test(address)) && !REBUILT.test(path);
  const deleting =
    (verb === 'DELETE' ? method : deletingMutation(body)) ??
    (TAKES_SQL.test(path) ? inBody(LOSING_SQL) : undefined) ??
    (writes && namesDeletion ? url : undefined);
  if (deleting) {
    const reason = `Asks ${host} to delete something; this may not be undone.`;
    return { rule: 'data.http-delete', reason, cause: deleting };
  }
  if (/^smtps?:/i.test(address)) return through('publish.message', 'Sends mail that cannot be taken back');
  if (!writes) return undefined;
  if (WHOLE_DATASET.test(`${verb} ${address}`)) return through('data.overwrite', 'Overwrites a whole table or tree');
  const isCodeHost = CODE_HOST.test(path);
  const opening = isCodeHost && !/\/(?:issues|pulls|comments|notes)\b/.test(path) ? inBody(MAKES_PUBLIC) : undefined;
  if (opening) return through('publish.make-public', 'Makes a repository public', opening);
  const [endpoints, name] = isCodeHost ? [CODE_HOST_ENDPOINTS, path.replace(CODE_HOST, '')] : [SERVICES, path];
  const [, rule, effect = ''] = endpoints.find(([pattern]) => pattern.test(name)) ?? [];
  return rule ? through(rule, effect) : effectOfMutation(body);
}

export function judgeWebRequest(request: WebRequest, report: Report): void {
  const effect = effectOfRequest(request);
  if (effect) report.danger(effect.rule, effect.reason, [effect.cause]);
}
