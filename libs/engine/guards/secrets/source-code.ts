/** Tells a program's names and expressions from secrets, so that source code survives masking. In doubt, it is a secret. */
import { secretNamed } from './names.js';

/** `name = value`, with the text before the name and from the value on. */
export interface Assignment {
  readonly before: string;
  readonly name: string;
  readonly subscripted: boolean;
  readonly separator: string;
  readonly rest: string;
}

/** No digits: a name that has them is as likely a password. */
const path = String.raw`[A-Za-z_]+(?:\??\.[A-Za-z_]+)*`;
const nameThenEnd = new RegExp(String.raw`^(\{?)(${path})\}?([,)]|;?[ \t]*(?:\r?\n|$)|(?<=\})[\s/>"'&])`);
const callOrIndex = new RegExp(String.raw`^(${path})([([])(?:\)|(["'])|(${path}|\d)[,)\]=([])`);
const receiver = /^(?:self|this|cls|args|opts|options|config|settings|props|params|request|req|env|process|os)\??\./;
/** Its quoted argument is a key or a question, not the secret. */
const lookUp = /(?:^|\.)(?:get|read|load|fetch|ask|prompt|input|env|open|require)[A-Za-z_]*$/i;
const typeName = /^(?:[A-Z][a-z]+)*(?:Str|String|Bytes|Type|Field|Provider|Token|Credentials?)$/;
const constant = /^(?:None|True|False|null|undefined|nil|true|false)$/;
const manyWords = /[a-z][_.A-Z]/;

const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1).replace(/^_+/, '');

export function isCode(assignment: Assignment): boolean {
  const { before, name, subscripted, rest } = assignment;
  if (name === 'credentials' && /^["'](?:same-origin|include|omit)["']/.test(rest)) return true;
  // In `input("Password: ")` the quote ends a question.
  if (/^["'](?:\)+[;:,]?(?:\s|$)|, \w+=)/.test(rest) && before.split(rest.charAt(0)).length % 2 === 0) return true;
  // `count[token]=1`, where a form's `user[password]=…` has more to it.
  if (subscripted && /^\d(?:[\s;]|$)/.test(rest)) return true;
  return (isCall(rest) && !wrappedLiteralAt(assignment)) || isName(assignment);
}

/** How far into the value the literal of `password=SecretStr("…")` starts. In `auth=Basic("…")` it is a user. */
export function wrappedLiteralAt({ name, separator, rest }: Assignment): number | undefined {
  if (separator !== '=' || /(?:auth|credentials?)$/i.test(name)) return undefined;
  const [, callee = '', bracket, quote] = callOrIndex.exec(rest) ?? [];
  return quote && bracket === '(' && !lookUp.test(callee) ? callee.length + 1 : undefined;
}

function isCall(rest: string): boolean {
  const [call, callee = '', , , argument] = callOrIndex.exec(rest) ?? [];
  if (!call) return false;
  return !argument || manyWords.test(callee) || lookUp.test(callee) || secretNamed(argument) !== undefined;
}

function isName({ before, name, separator, rest }: Assignment): boolean {
  const [, brace, value, end = ''] = nameThenEnd.exec(rest) ?? [];
  if (!value) return false;
  if (receiver.test(value)) return true;
  const last = lastPart(value);
  const namesSecret = last === lastPart(name) || (manyWords.test(value) && secretNamed(last) !== undefined);
  if (brace) return namesSecret;

  const isIndented = /(?:^|\n)[ \t]+$/.test(before);
  const isArgument = /^[,)]/.test(end) && (isIndented || /(?:\(|[,{] )$/.test(before));
  if (separator.trim() === ':' && typeName.test(value)) return true;
  if (isArgument) return namesSecret || constant.test(value);

  // Settings files write `password = swordfish` too, but seldom indented or with a receiver. A real token is long.
  const isStatement =
    /^ +:?= +$/.test(separator) && (isIndented || receiver.test(name) || /\b(?:const|let|var) $/.test(before));
  return isStatement && (namesSecret || (lastPart(name) === 'token' && value.length < 16));
}
