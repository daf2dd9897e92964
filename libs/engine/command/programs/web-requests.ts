/** What an HTTP request does at the other end, whichever client sends it. */
import type { Word } from '../invocation.js';
import { anyOf } from '../name-lists.js';
import type { Report } from '../program.js';
import { hostOf, THIS_MACHINE } from '../sent-secrets.js';

export interface WebRequest {
  /** Absent when the client chooses it by whether there is a body. */
  readonly method?: Word;
  readonly url: Word;
  readonly body: readonly Word[];
}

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
  events\.pagerduty\.com/.* open\.feishu\.cn/open-apis/bot/.* oapi\.dingtalk\.com/robot/send.*
  \$\{?(?:env:)?\w*(?:SLACK|DISCORD|TEAMS|CHAT)\w*HOOK\w*\}?`,
  'i',
);
const MOVES_MONEY = /^api\.stripe\.com\/v1\/(?:charges|refunds|payouts|transfers|payment_intents)\b/;

export function deletingMutation(body: readonly Word[]): Word | undefined {
  return body.find((word) => {
    const text = word.text.slice(0, LONGEST_READ);
    const start = text.search(MUTATION);
    return start >= 0 && DELETING_FIELD.test(text.slice(text.indexOf('{', start)).replace(QUOTED_TEXT, ''));
  });
}

export function judgeWebRequest({ method, url, body }: WebRequest, report: Report): void {
  const verb = method?.text.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  const host = hostOf(url.text);
  if (THIS_MACHINE.test(host)) return;
  const address = url.text.slice(0, LONGEST_READ).replace(/^https?:\/\//i, '');
  const cause = verb === 'DELETE' ? method : deletingMutation(body);
  if (cause) {
    report.danger('data.http-delete', `Asks ${host} to delete something; this may not be undone.`, [cause]);
  } else if (/^smtps?:/i.test(address) || (verb === 'POST' && SENDS_MESSAGE.test(address))) {
    report.danger('publish.message', `Sends a message through ${host}, which cannot be taken back.`, [url]);
  } else if (verb === 'POST' && MOVES_MONEY.test(address)) {
    report.danger('publish.payment', `Moves money through ${host}.`, [url]);
  }
}
