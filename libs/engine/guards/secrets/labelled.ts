/** Secrets that are told by what stands before them: a name, a header, a flag, or a URL's user. */
import { secretNamed } from './names.js';
import { eachMatch, endOf, hidden, type Extent, type Secret, type Syntax } from './secret.js';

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
const reference = /^(?:\$[{(]|\$[A-Z_]+$|\{\{|%\w+%$|<[a-z_ -]+>?$)/i;
const scheme = /(?:Bearer|Basic|Digest|Token|Bot|Negotiate|NTLM|ApiKey|OAuth|AWS4-HMAC-SHA256) +/iy;
/** Its own prefix stays visible: `api_key=sk-****`. */
const providerKey = /^(?:sk-(?:ant-)?|AIza)(?:\*{4}|[\w-]{35,})$/;

const assignment =
  /(?:pass|pw|token|secret|credential|auth|key|cookie|_pat|sig)[\w-]{0,24}(?:\\?["'])?\]?(?<separator>=(?![=>~])|[ \t]{0,32}(?::=|=>|[:=](?![:=]))[ \t]{0,32})/gi;
const jsonNumber = /-?\d[\d.]*(?=\s*[,}])/y;
const nameBefore = /[\w.-]{0,64}$/;
const restOfLine = /[ \t]*(?:[,"']?[ \t]*(?:\r?\n|$)|#)/y;

const flag = /(?<![\w-])--?(?<name>[A-Za-z][\w-]{1,40})[ \t]+(?=[^\s-])/g;

const sameCommand = String.raw`\b[^\n|;&]{0,300}?[ \t]`;
/** Each ends where a password begins. */
const passwordLeads = new RegExp(
  [
    String.raw`\b(?:mysql[a-z]*|mariadb[a-z-]*|7za?)${sameCommand}-p(?=[^\s-])`,
    String.raw`\bsshpass[ \t]+-p[ \t]*`,
    String.raw`\b(?:(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?)${sameCommand}-p[ \t=]*`,
    String.raw`\b(?:redis|valkey)-cli${sameCommand}(?:-a|--pass)[ \t]+`,
    String.raw`\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)${sameCommand}-P[ \t]*`,
    String.raw`\bldap[a-z]+${sameCommand}-w[ \t]+`,
    String.raw`\b(?:curl|https?)${sameCommand}(?:-[a-zA-Z]{0,6}[uU]|-a|--user|--proxy-user)[ \t=]*["']?[^\s:"']{0,128}:(?!//)`,
    String.raw`-pass(?:in|out|word)?[ \t]+["']?pass:`,
    String.raw`\b(?:IDENTIFIED (?:WITH \w+ )?BY|identified by|PASSWORD|(?:with|encrypted|login) password)[ \t]+(?=\\?["'])`,
    String.raw`\b(?:ENV|setx|setenv)[ \t]+\w{0,64}(?:TOKEN|PASSWORD|SECRET|API_KEY)[ \t]+`,
    String.raw`\bConvertTo-SecureString[ \t]+(?:-String[ \t]+)?(?=["'])`,
    String.raw`\blogin[ \t]+\S{1,128}\s{1,16}password[ \t]+`,
    String.raw`\b(?:config|configure) set[ \t]+\S{0,128}(?:[tT]oken|password|secret|secret_access_key|api[_-]key)[ \t]+`,
    String.raw`\b(?:echo|printf)[ \t]+(?:-n[ \t]+)?(?=[^\n|]{1,200}\|[ \t]*(?:sudo -S|chpasswd|[^\n|]{0,200}--(?:password-stdin|with-token)))`,
  ].join('|'),
  'g',
);

const element = /<([\w:.-]{3,64})>([^<\s]{1,4096})<\//g;
const bearer = /\b[Bb](?:earer|EARER)[ \t]+([\w.~+/-]*[\w~+/-]=*)/g;
/** A password may hold `@` or `/`, unless it starts like a port: `host:8080/a@b` has none. */
const urlUser =
  /:\/\/(?:[^\s:/?#"'[]{0,256}:(?<password>(?!\d*[/?#\\])(?:[^\s/"']{1,512}(?=@)|[^\s@"']{1,128}(?=@)))|(?<token>[\w-]{20,512})(?=@))/dg;

export function findLabelled(text: string, syntax: Syntax, found: Secret[]): void {
  /** Returns how far the value reaches, so that no search reads it again. */
  const take = (at: number, extent: Extent, accept: (value: string, quoted: boolean, end: number) => boolean) => {
    const { start, end } = syntax.valueAt(at, extent);
    const valueStart = Math.min(endOf(scheme, text, start), end);
    const value = text.slice(valueStart, end);
    if (value === '' || reference.test(value)) return Math.min(end, at + 2);
    if (accept(value, start > at, end)) found.push({ start: valueStart, end, kind: 'password' });
    return end;
  };

  eachMatch(assignment, text, ({ 0: match, index, groups }) => {
    const separator = groups?.separator ?? '';
    const head = nameBefore.exec(text.slice(Math.max(0, index - 64), index))?.[0] ?? '';
    const name = head + match.slice(0, -separator.length).replace(/[\\"'\]]/g, '');
    const before = text.slice(Math.max(0, index - head.length - 40), index - head.length);
    const inQuery = /[?&]$/.test(before) && separator === '=';
    const named = secretNamed(name) ?? alwaysSecret(name, separator, inQuery);
    const maybe = /^[A-Z\d_]+_KEY$/.test(name) || (inQuery && name === 'key');
    if (!named && !maybe) return;

    const start = endOf(scheme, text, index + match.length);
    const hasScheme = start > index + match.length;
    if (hasScheme && /^bearer/i.test(text.slice(index + match.length, start)) && named !== 'line') return;
    const number = match.includes('":') ? endOf(jsonNumber, text, start) : start;
    if (number > start) {
      const quote = match.includes('\\"') ? '\\"' : '"';
      found.push({ start, end: number, kind: 'password', replacement: quote + hidden + quote });
      return number;
    }
    const extent = inQuery || match.includes('":') || (hasScheme && !/digest|oauth|aws4/i.test(text.slice(index, start))) ? 'token' : named;
    return take(start, extent ?? 'token', (value, quoted, end) => {
      if (/key$/i.test(name) && providerKey.test(value)) return false;
      if (!named) return /^[\w+/=-]{16,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
      if (separator === '=' && /(?:token|passw(?:or)?d)$/i.test(name)) return true;
      if (ordinaryWord.test(value) || /^[[{|>]/.test(value)) return quoted && named === 'password';
      if (separator === '=' || quoted || hasScheme) return true;
      if (named === 'line') return /^\S*[\d=]|^\S{16}/.test(value);
      if (/^[\w.]+[([<]|^[A-Za-z_]+\.[A-Za-z_.]+[,;]?$/.test(value)) return false;
      const isSetting =
        /(?:^|\n|-H ["'])[ \t-]*$/.test(before) && endOf(restOfLine, `${text.slice(end, end + 40)}\n`, 0) > 0;
      return (isSetting && !/[,;]$/.test(value)) || value.length >= 20 || (value.length >= 4 && /\d/.test(value));
    });
  });

  eachMatch(flag, text, ({ 0: match, index, groups }) => {
    const extent = secretNamed(groups?.name ?? '');
    if (!extent) return;
    return take(
      index + match.length,
      extent === 'line' ? 'token' : extent,
      (value, quoted) => !providerKey.test(value) && (quoted || !ordinaryWord.test(value)),
    );
  });

  eachMatch(passwordLeads, text, ({ 0: lead, index }) => take(index + lead.length, 'password', () => true));

  eachMatch(element, text, ({ 1: name = '', 2: value = '', index }) => {
    const start = index + name.length + 2;
    if (secretNamed(name) && !reference.test(value)) found.push({ start, end: start + value.length, kind: 'password' });
  });

  eachMatch(bearer, text, ({ 0: match, 1: token = '', index }) => {
    const isProse = match.startsWith('b') ? /^[a-z-]{1,19}$/i.test(token) : ordinaryWord.test(token);
    if (!isProse) found.push({ start: index + match.length - token.length, end: index + match.length, kind: 'token' });
  });

  eachMatch(urlUser, text, ({ indices }) => {
    const [start, end] = indices?.groups?.password ?? indices?.groups?.token ?? [0, 0];
    const value = text.slice(start, end);
    if (value !== hidden && !reference.test(value)) found.push({ start, end, kind: 'password' });
  });
}

/** `token=` and `password=` are masked after any prefix, and a signed URL is as good as a key. */
function alwaysSecret(name: string, separator: string, inQuery: boolean): Extent | undefined {
  if (separator !== '=') return undefined;
  if (/passw(?:or)?d$/i.test(name)) return 'password';
  return /token$/i.test(name) || (inQuery && /(?:^sig|signature)$/i.test(name)) ? 'token' : undefined;
}
