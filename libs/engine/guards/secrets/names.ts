/** Tells the names of settings, headers and JSON keys that hold secrets. */
import { hidden, type Extent } from './secret.js';

const qualifier =
  '(?:_(?:value|string|base|base64|b64|hash|confirm|confirmation|prod|production|staging|dev|old|new))?';
const ending = (words: string) => new RegExp(`(?:${words})${qualifier}_?\\d{0,2}$`);

const password = ending(
  'pass(?:word|wd|phrase|code)s?|_pwd|^pwd|(?:^|_)(?:db|smtp|mail|user|admin|root|ssh|redis|mysql|ftp|store|key)_?pass|_pw',
);
const token = ending(
  'token|secret|(?:^|_)(?:secrets|credentials?|auth|pat)|' +
    '(?:api|access|secret|private|auth|signing|encryption|master|license|account|client|app|admin|operator|subscription|shared|service_role|gatehouse)_?keys?|key_data',
);
const header = /(?:^|_)(?:authorization|cookie)$/;
/** Flags about a secret, and cursors that a client has to send back. */
const harmless =
  /^(?:is|has|use|no|ask|require|requires|allow|enable|show|with|include|persist|skip)_|(?:page|next|continuation|sync|progress|cancellation|eos|bos|pad|unk)_token$/;

const snakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase();

/** What kind of value the name announces, if it is a secret one. */
export function secretNamed(name: string): Extent | undefined {
  if (name === 'PWD' || name.includes(hidden) || !/pass|pw|token|secret|cred|auth|key|cookie|pat/i.test(name))
    return undefined;
  const words = snakeCase(name.slice(-80));
  if (harmless.test(words)) return undefined;
  if (password.test(words) || /^[A-Z\d_]+_PASS$/.test(name.slice(-80))) return 'password';
  if (header.test(words)) return 'line';
  return token.test(words) ? 'token' : undefined;
}
