/** What Slack and Telegram have in common: the words of a message, and a JSON call to a bot API. */
import { z } from 'zod';
import {
  actionText,
  approvalAsker,
  approvalContext,
  approvalOffer,
  approvalOutcome,
  approvalRisks,
  approvalScriptLines,
  changeCaveat,
  Choice,
  cutAt,
  justificationText,
  maxJsonValues,
  parseRequestJson,
  permitsChoice,
  visible,
  type Approval,
} from '#contract';
import { callOperatorUrl, causeOf } from '#outbound';
import { DeliveryError, requestTimeout } from './platform.js';

/** Together within Telegram's 4,096 characters, and each within a Slack section's 3,000. */
const maxLength = { asker: 400, action: 2400, risks: 800, outcome: 480 };

/** These share what the others leave of a message. The outcome changes later, so all of its room is kept free. */
const maxDetail = { lines: 800, change: 1500, justification: 400 };
const roomBesideOutcome = 4096 - maxLength.outcome - 6 * '\n\n'.length;
const leastDetail = 120;

const labels: Record<Choice, string> = { once: 'Once', session: 'This session', always: 'Always', deny: 'Deny' };

export const testMessage = 'This is a test from Gatehouse. It needs no answer.';

function changeText(approval: Approval, length: number): string {
  if (approval.change === undefined) return '';
  // The action names the file already.
  const hunks = visible(approval.change.slice(Math.max(0, approval.change.search(/^@@/m)))).replace(/\n$/, '');
  const whole = [hunks, changeCaveat(approval)].filter(Boolean).join('\n');
  const more = '\nThis is only the start of the change. The console shows more.';
  return whole.length <= length ? whole : cutAt(hunks, length - more.length) + more;
}

function scriptText(approval: Approval, length: number): string {
  const lines = approvalScriptLines(approval).map((line) => cutAt(line, 200));
  const more = '\nThe console shows more lines.';
  const whole = lines.join('\n');
  return whole.length <= length ? whole : cutAt(whole, length - more.length) + more;
}

/** The agent's own words get their room last, so that they cannot push out what it would do. */
function detailsOf(approval: Approval, room: number) {
  const take = (most: number, text: (length: number) => string) => {
    const taken = room < leastDetail ? '' : text(Math.min(most, room));
    room -= taken.length;
    return taken;
  };
  const around = justificationText({ justification: 'x' }).length;
  return {
    lines: take(maxDetail.lines, (length) => scriptText(approval, length)),
    change: take(maxDetail.change, (length) => changeText(approval, length)),
    justification: take(maxDetail.justification, (length) => justificationText(approval, length - around)),
  };
}

export function chatMessage(approval: Approval) {
  const action = visible(actionText(approval.action));
  const context = approvalContext(approval, 60);
  const pending = approval.status === 'pending';
  // Nobody should approve what they cannot read to its end.
  const whole = action.length <= maxLength.action;
  const offered = pending
    ? Choice.options.filter((choice) => (whole ? permitsChoice(approval.demands, choice) : choice === 'deny'))
    : [];
  const tooLong = 'This is too long to show in full, so it can be approved only in the console.';
  const terms = whole ? approvalOffer(approval, 80) : tooLong;
  const essentials = {
    asker: cutAt(approvalAsker(approval), maxLength.asker),
    action: cutAt(action, maxLength.action) || ' ',
    risks: cutAt(
      // The agent chooses its context, so that comes last, where it cannot push a risk out.
      [...approvalRisks(approval), ...(context ? [`Context, on the agent's word: ${context}`] : [])]
        .map((risk) => `• ${risk}`)
        .join('\n'),
      maxLength.risks,
    ),
  };
  return {
    ...essentials,
    ...detailsOf(approval, roomBesideOutcome - Object.values(essentials).join('').length),
    outcome: cutAt(`${approvalOutcome(approval)} ${pending ? terms : ''}`.trim(), maxLength.outcome),
    buttons: offered.map((choice) => ({ choice, label: labels[choice], value: `${choice}:${approval.id}` })),
  };
}

export const ButtonValue = z
  .string()
  .transform((value) => value.split(':'))
  .pipe(z.tuple([Choice, z.uuid()]))
  .transform(([choice, approvalId]) => ({ choice, approvalId }));

export function parsed<T>(schema: z.ZodType<T>, json: string): T | undefined {
  try {
    return schema.parse(parseRequestJson(json, maxJsonValues.usual));
  } catch {
    return undefined;
  }
}

const maxReplyBytes = 1024 * 1024;

/** The address is the operator's, so it needs no guard; it may hold a token, so no error repeats it. */
export async function callBotApi<Reply>(
  platform: string,
  url: string,
  headers: Record<string, string>,
  body: object,
  schema: z.ZodType<Reply>,
) {
  const answer = await callOperatorUrl({
    method: 'POST',
    url: new URL(url),
    headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
    body: JSON.stringify(body),
    timeout: requestTimeout,
    maxBytes: maxReplyBytes,
  }).catch((error: unknown) => {
    throw new DeliveryError(`${platform} could not be reached (${causeOf(error)}).`, 'transient');
  });
  const { status } = answer;
  return {
    status,
    busy: status === 429 || status >= 500,
    retryAfter: Number(answer.headers['retry-after']) || 0,
    reply: parsed(schema, answer.body),
  };
}
