/** Judges an MCP tool by its name, and by its annotations where they are stricter. */
import type { ToolAction } from '#contract';
import type { Hit } from '../../rule.js';
import { nameMap } from '../name-lists.js';
import { commandRules, type RuleId } from '../rules.js';
import { isSuggestion, nounOf, partsOf, readPhrase, reasonFor, termsOf, type Suggestion } from './phrase.js';
import { guessOf } from './rule.js';

export interface ToolCall extends Pick<ToolAction, 'server' | 'name' | 'annotations'> {
  /** The values of arguments such as `action`, which say what a general tool is to do. */
  readonly operations: readonly string[];
  /** An argument such as `force` is true. */
  readonly isForced: boolean;
  /** Which of its arguments the guards judge exactly, so that a guess would add nothing. */
  readonly judged: 'file' | 'command' | undefined;
}

const SERVER_TOPICS = nameMap({
  'neon supabase planetscale turso postgres mysql mongo mongodb redis firestore convex airtable': 'database',
  'gsheets googlesheets': 'sheet',
  'twitter bluesky mastodon linkedin reddit outlook teams twilio': 'message',
});

/** Tools whose verb is harmless anywhere but on their own kind of server. The pattern is for the server's name, a space and the tool's terms. */
const KNOWN_TOOLS: readonly (readonly [RegExp, RuleId, effect: string])[] = [
  [
    /(?:neon|supabase|planetscale)\w* (?:reset|restore|merge) (?:branch|from)/,
    'data.overwrite',
    'Overwrites a database branch',
  ],
  [
    /(?:railway|heroku|render|vercel|netlify|coolify)\w* (?:list|get) (?:env|environment|config)? ?(?:variables?|vars?)$/,
    'credentials.print-secret',
    "Prints a service's variables, secrets included",
  ],
  [/(?:runpod|vast|lambdalabs|paperspace)\w* (?:create|start|launch) pod$/, 'publish.compute', 'Starts paid compute'],
  [
    /(?:railway|heroku|render|vercel|netlify|coolify)\w* (?:set|update) (?:env|environment|config)? ?(?:variables?|vars?)$/,
    'infrastructure.change',
    "Changes a service's variables",
  ],
  [
    /(?:slack|discord|teams|telegram|whatsapp)\w* .*\b(?:add|create) message$/,
    'publish.message',
    'Sends a message to other people',
  ],
  [/(?:twitter|bluesky|mastodon|linkedin|reddit)\w* (?:create|submit) post$/, 'publish.message', 'Posts in public'],
  [/convex\w* env (?:list|get)$/, 'credentials.print-secret', "Prints a service's variables, secrets included"],
  [/ (?:empty|expunge) (?:\w+ )?(?:trash|bin|spam|folder)$/, 'data.delete', 'Deletes for good what a folder holds'],
  [
    /(?:drive|dropbox|box|notion|workspace)\w* .*\btrash (?:file|folder|page|item)s?$/,
    'data.delete',
    'Deletes shared files',
  ],
  [/(?:supabase|planetscale)\w* create (?:project|database)$/, 'publish.compute', 'Starts a paid database'],
  [/ (?:register|renew|transfer) domain$/, 'publish.payment', 'Pays for a domain'],
  [
    /(?:stripe|paypal|square|quickbooks|xero)\w* (?:finalize|void|update) (?:invoice|subscription)$/,
    'publish.payment',
    'Changes what a customer pays',
  ],
  [
    / (?:create|add|update|edit|set) dns records?\b|dns update\b/,
    'infrastructure.change',
    "Changes a domain's records",
  ],
  [
    / (?:recreate|rebuild|reinstall|restore) (?:virtual machine|vps|droplet)/,
    'data.overwrite',
    "Replaces a machine's disk",
  ],
  [/ accept deploy$/, 'publish.deploy', 'Starts a deployment'],
];

export function guessFromTool({ server, name, annotations, operations, isForced, judged }: ToolCall): Hit | undefined {
  const text = `${server}/${name}`;
  const terms = termsOf(server);
  const topic = terms.findLast(nounOf) ?? SERVER_TOPICS.get(terms.find((term) => SERVER_TOPICS.has(term)) ?? '');
  const setting = { topic, isHosted: true, strengthened: isForced };
  const parts = partsOf(name);
  // In `issue_write` with `{ method: "delete" }`, the name gives only the object.
  const object = parts.flat().findLast(nounOf);
  const readings = [
    [name, readPhrase(parts, setting)] as const,
    ...operations.map(
      (one) => [one, readPhrase(partsOf(one), { ...setting, topic: object ?? setting.topic })] as const,
    ),
  ];
  const [, rule, effect] =
    KNOWN_TOOLS.find(([pattern]) => pattern.test(`${terms.join('')} ${parts.flat().join(' ')}`)) ?? [];
  if (rule) return { rule: commandRules[rule], reason: `${effect} (${text}).`, text, ruleset: 2 };
  const counts = ({ harm }: Suggestion) => judged !== 'file' || harm.category !== 'data';
  for (const [quoted, reading] of readings) {
    if (!isSuggestion(reading) || !counts(reading)) continue;
    return { rule: guessOf(reading.harm.category), reason: reasonFor(quoted, reading.harm, text), text, ruleset: 2 };
  }
  if (judged || annotations?.destructiveHint !== true || annotations.readOnlyHint === true) return undefined;
  const reason = `Its server marks this tool as destructive. This is a guess from the annotation: no rule knows ${text}.`;
  return { rule: guessOf('data'), reason, text, ruleset: 2 };
}
