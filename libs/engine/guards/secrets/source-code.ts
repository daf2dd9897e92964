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
const manyWords = /[a-z][_.A-Z]/;

const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1).replace(/^_+/, '');

export function isCode(assignment: Assignment): boolean {
  const { name, subscripted, rest } = assignment;
  if (/^credentials$/.test(name) && /^["'](?:same-origin|include|omit)["']/.test(rest)) return true;
  // `count[token]=1`, where a form's `user[password]=…` has more to it.
  if (subscripted && /^\d(?:[\s;]|$)/.test(rest)) return true;
  return isCall(rest) || isName(assignment);
}

/** How far into the value the literal of `SecretStr("…")` starts, if that is its form. */
export function wrappedLiteralAt(rest: string): number | undefined {
  const [, callee = '', bracket, quote] = callOrIndex.exec(rest) ?? [];
  return quote && bracket === '(' && !lookUp.test(callee) ? callee.length + 1 : undefined;
}

function isCall(rest: string): boolean {
  const [call, callee = '', , , argument] = callOrIndex.exec(rest) ?? [];
  if (!call || wrappedLiteralAt(rest)) return false;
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
  if (isArgument) return namesSecret;

  // Settings files write `password = swordfish` too, but seldom indented or with a receiver.
  const isStatement =
    /^ +:?= +$/.test(separator) && (isIndented || receiver.test(name) || /\b(?:const|let|var) $/.test(before));
  return isStatement && (namesSecret || (lastPart(name) === 'token' && /^[a-z]+(?:_[a-z]+)+$/.test(value)));
}
