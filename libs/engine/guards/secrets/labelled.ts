/** Secrets that are told by what stands before them: a name, a header, a flag, or a URL's user. */
import { bracedValue, isOdbcPassword, isPlaceholder } from './connection-string.js';
import { secretNamed } from './names.js';
import { leadHint, passwordLeads } from './password-options.js';
import { eachMatch, endOf, hidden, type Extent, type Secret, type Syntax } from './secret.js';
import { isCode, wrappedLiteralAt } from './source-code.js';

/** Words that follow "password:" or "Bearer" in prose and in type declarations. */
const ordinaryWord = new RegExp(
  `^(?:${`a an and are as auth authentication authorization be bonds? by can credentials? flag for from header if in
    instead is may must not of on option or prefix scheme shares? should that the this to tokens? was when will with
    any bool boolean bytes false int nil no none null number object optional required str string true undefined yes`
    .split(/\s+/)
    .join('|')})[.,;:!?)]?$`,
  'i',
);
/** `$NAME`, `${{ secrets.X }}`, `%NAME%` and `<your token>` say where the secret is, not what it is. */
const reference = /^(?:\$[{(]|\$[A-Z_]+$|\{\{|%\w+%$|<[a-z_ -]+>?$)/;
/** A shell's or PHP's variable, except in single quotes or after a colon, where `$ecret` is more likely data. */
const variable = /(?<!'|:[ \t]{0,8}(?:\\?")?)\$(?:[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\d)(?=[;,)]*(?:["'\s]|$))/y;
const scheme = /(?:Bearer|Basic|Digest|Token|Bot|Negotiate|NTLM|ApiKey|OAuth|AWS4-HMAC-SHA256) +(?=\S)/iy;
/** Its own prefix stays visible: `api_key=sk-****`. */
const providerKey = /^(?:sk-(?:ant-)?|AIza)(?:\*{4}|[\w-]{35,})$/;

const nameHint = /pass|pw|token|secret|credential|auth|key|cookie|[_-]pat|sig/i;
const assignment = new RegExp(
  String.raw`(?:${nameHint.source})[\w-]{0,24}(?:\\?["'])?\]?(=(?![=>~])|[ \t]{0,32}(?::=|=>|[:=](?![:=]))[ \t]{0,32})`,
  'gi',
);
const jsonNumber = /-?\d[\d.]*(?=\s*[,}])/y;
const flag = /(?<![\w-])--?([A-Za-z][\w-]{1,40})[ \t]+(?=[^\s-])/g;
const element = /<([\w:.-]{3,64})>([^<\s]{1,4096})<\//g;
const variableDefault = /\$\{(\w{1,64}):?[-=]([^}$`\s]{1,256})\}/g;
const bearer = /\b[Bb](?:earer|EARER)[ \t]+([\w.~+/-]*[\w~+/-]=*)/g;
/** A password may hold `@` or `/`, unless it starts like a port: `host:8080/a@b` has none. */
const urlUser =
  /:\/\/(?:[^\s:/?#"'[]{0,256}:(?<password>(?!\d*[/\\]|(?<=https?:\/\/[^:]{0,256}:)\d*[?#])(?:[^\s/"']{1,512}(?=@)|[^\s@"']{1,128}(?=@)))|(?<token>[\w-]{20,512})(?=@))/dg;

const anyHint = new RegExp(`${nameHint.source}|${leadHint.source}|bearer|://`, 'i');

export function findLabelled(text: string, syntax: Syntax, found: Secret[]): void {
  if (!anyHint.test(text)) return;
  const search = new Search(text, syntax, found);
  eachMatch(assignment, text, (match) => search.assignment(match));
  eachMatch(flag, text, (match) => search.flag(match));
  if (leadHint.test(text))
    eachMatch(passwordLeads, text, ({ 0: lead, index }) => search.take(index + lead.length, 'password'));

  eachMatch(element, text, ({ 1: name = '', 2: value = '', index }) => {
    const start = index + name.length + 2;
    if (secretNamed(name) && !reference.test(value)) found.push({ start, end: start + value.length, kind: 'password' });
  });
  eachMatch(variableDefault, text, ({ 0: match, 1: name = '', 2: value = '', index }) => {
    const end = index + match.length - 1;
    if (secretNamed(name)) found.push({ start: end - value.length, end, kind: 'password' });
  });
  eachMatch(bearer, text, ({ 0: match, 1: token = '', index }) => {
    const isProse = match.startsWith('b') ? /^[a-z-]{1,19}$/i.test(token) : ordinaryWord.test(token);
    if (!isProse) found.push({ start: index + match.length - token.length, end: index + match.length, kind: 'token' });
  });
  eachMatch(urlUser, text, ({ indices }) => {
    const [start, end] = indices?.groups?.password ?? indices?.groups?.token ?? [0, 0];
    if (!reference.test(text.slice(start, end))) found.push({ start, end, kind: 'password' });
  });
}

interface Value {
  readonly text: string;
  readonly quoted: boolean;
  readonly end: number;
}

/** A bare value that is no secret is searched for others, but only so far back, which keeps the search linear. */
const maxReread = 1024;

/** Each method returns the position at which its search goes on. */
class Search {
  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private readonly found: Secret[],
  ) {}

  take(at: number, extent: Extent, isSecret: (value: Value) => boolean = () => true): number {
    const { start, end } = this.syntax.valueAt(at, extent);
    const valueStart = Math.min(endOf(scheme, this.text, start), end);
    const value = { text: this.text.slice(valueStart, end), quoted: start > at, end };
    const isReference = reference.test(value.text) || this.#isVariable(valueStart, end);
    const accepted = value.text !== '' && !isReference && isSecret(value);
    const secret = accepted ? this.syntax.hideable({ start: valueStart, end, kind: 'password' }) : undefined;
    if (secret) this.found.push(secret);
    return secret?.end ?? (value.quoted ? at : end - maxReread);
  }

  #isVariable(start: number, end: number): boolean {
    const nameEnd = endOf(variable, this.text, start);
    return nameEnd > start && /^[;,)]*$/.test(this.text.slice(nameEnd, end));
  }

  flag({ 0: match, 1: name = '', index }: RegExpExecArray): number {
    const extent = secretNamed(name);
    const isSecret = ({ text, quoted }: Value) => !providerKey.test(text) && (quoted || !ordinaryWord.test(text));
    return extent ? this.take(index + match.length, extent === 'line' ? 'token' : extent, isSecret) : index;
  }

  assignment({ 0: match, 1: separator = '', index }: RegExpExecArray): number {
    const { text } = this;
    let nameStart = index;
    while (nameStart > index - 64 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const name = text.slice(nameStart, index + match.length - separator.length).replace(/[\\"'\]]/g, '');
    const before = text.slice(Math.max(0, nameStart - 40), nameStart);
    const inQuery = separator === '=' && /[?&]$/.test(before);
    const at = index + match.length;

    // An alias holds code; a URL's user and a variable's default have searches of their own.
    if (/(?:alias |:\/\/|\$\{)$/.test(before) && (separator !== '=' || before.endsWith(' '))) return at;

    const written = { before, name, subscripted: /\w\]/.test(match), separator, rest: text.slice(at, at + 128) };
    const forced = separator === '=' ? alwaysSecret(name, inQuery) : undefined;
    const named = forced ?? (isOdbcPassword(written) ? 'password' : secretNamed(name));
    if (!named) {
      const mayBeKey = /^[A-Z\d_]+_KEY$/.test(name) || (inQuery && name === 'key');
      return mayBeKey ? this.take(at, 'token', (value) => isRandomKey(value.text)) : at;
    }

    if (isCode(written)) return at;
    const braced = named === 'password' ? bracedValue(written) : undefined;
    if (braced) {
      const secret = this.syntax.hideable({ start: at + 1, end: at + 1 + braced.length, kind: 'password' });
      if (secret && !isPlaceholder(braced)) this.found.push(secret);
      return secret?.end ?? at;
    }
    const literalAt = wrappedLiteralAt(written);
    if (literalAt) return this.take(at + literalAt, named);

    const jsonQuote = /\\?"(?=:)/.exec(match)?.[0];
    const numberEnd = jsonQuote ? endOf(jsonNumber, text, at) : at;
    if (numberEnd > at) {
      this.found.push({
        start: at,
        end: numberEnd,
        kind: 'password',
        replacement: `${jsonQuote}${hidden}${jsonQuote}`,
      });
      return numberEnd;
    }
    const start = endOf(scheme, text, at);
    if (start > at && named !== 'password') {
      return this.take(start, /digest|oauth|aws4/i.test(text.slice(at, start)) ? 'line' : 'token', isNoWord);
    }
    // "Authorization: see the manual" is a sentence.
    if (named === 'line' && !/^\S*["'\d=*]|^\S{16}/.test(text.slice(at, at + 64))) return at;

    return this.take(at, inQuery || jsonQuote ? 'token' : named, (value) => {
      if (forced) return true;
      if (/key$/i.test(name) && providerKey.test(value.text)) return false;
      if (ordinaryWord.test(value.text)) return value.quoted && named === 'password';
      if (value.quoted || named === 'line') return true;
      if (/^[[{|>]/.test(value.text)) return false;
      return separator === '=' || isSetting(value, before, text.slice(value.end, value.end + 40));
    });
  }
}

const isNoWord = ({ text }: Value): boolean => !ordinaryWord.test(text);

const isRandomKey = (text: string): boolean =>
  /^[\w+/=-]{16,}$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text) && !providerKey.test(text);

/** Whether a bare value after `name:` or `name =` is a setting, and not prose or a program's expression. */
function isSetting({ text }: Value, before: string, after: string): boolean {
  if (/^[\w.]+[([<]|^[A-Za-z_]+\.[A-Za-z_.]+[,;]?$/.test(text) || after.startsWith('(')) return false;
  const fillsLine = /(?:^|\n|-H ["'])[ \t-]*$/.test(before) && /^[ \t]*(?:["']|\r?\n|#|$)/.test(after);
  return (fillsLine && !/[,;]$/.test(text)) || text.length >= 20 || (text.length >= 4 && /\d/.test(text));
}

/** `token=` and `password=` are masked after any prefix, and a signed URL is as good as a key. */
function alwaysSecret(name: string, inQuery: boolean): Extent | undefined {
  if (/passw(?:or)?d$|^pass$/i.test(name)) return 'password';
  return /token$/i.test(name) || (inQuery && /(?:^sig|signature)$/i.test(name)) ? 'token' : undefined;
}
