/** Secrets that can be told by their own form: providers' keys, JWTs and private keys. */
import { eachMatch, endOf, type Secret } from './secret.js';

const anyOf = (list: string): string => list.trim().split(/\s+/).join('|');

/** No ordinary name begins like these. */
const surePrefixes = anyOf(`
  gth_ gh[pousr]_ github_pat_ gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct|wt)- GR1348941 xox[abcdeoprs]- xapp-
  [sr]k_(?:live|test|prod)_ whsec_ do[opr]_v1_ bb_live_ shp(?:at|ca|pa|ss)_ sq0(?:atp|csp)- dckr_(?:pat|oat)_
  GOCSPX- AGE-SECRET-KEY- lin_api_ pscale_(?:tkn|pw|oauth)_ sntry[su]_ sb_secret_ tskey- xkeysib- PMAK- ATATT3
`);

/** These need a body that looks random, or `npm_config_registry` and `sk-learn` would be secrets. */
const likelyPrefixes = anyOf(`
  sk-ant- sk- sk_ pk-lf- hf_ r8_ npm_ pypi- pplx- fal_ fc- am_ tvly- exa_ gsk_ syt_ retaindb_ hsk- mem0_ brv_ xai-
  ntn_ fw[-_] fpk_ nvapi- csk- pcsk_ lsv2_ sbp_ glsa_ glc_ figd_ nfp_ rubygems_ pul-
`);

/** A token starts a word, or follows an escape such as `\\n`, `%3D` or a terminal's colour code. */
const wordStart = String.raw`(?<![A-Za-z\d](?<!\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{0,12}m))`;

const tokenForms = new RegExp(
  wordStart +
    '(?:' +
    [
      String.raw`(?<sure>${surePrefixes})[\w-]{10,}(?:\.[\w-]{2}\.[\w-]{6,}|[+/][\w+/-]*)?={0,2}`,
      String.raw`(?<likely>${likelyPrefixes})[\w-]{10,}={0,2}`,
      String.raw`(?<google>AIza)[\w-]{30,}`,
      String.raw`(?<aws>AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])`,
      String.raw`(?<dotted>SG\.|ya29\.|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.)[\w.-]{20,}`,
      // Base64 of binary data is full of these letters, but not at its start.
      String.raw`(?<![+/])(?<fernet>gAAAA)[\w-]{20,}={0,2}`,
      String.raw`(?<databricks>dapi)[\da-f]{32}\b`,
      String.raw`(?<telegram>(?:bot)?\d{8,12}:)[\w-]{35}(?![\w-])`,
      String.raw`(?<webhook>hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/)[\w/-]{20,}`,
      // A JWT, or any other text that starts like one: reading it once keeps the search linear.
      String.raw`(?<jwt>eyJ)[\w-]{8,}(?:\.[\w-]*){0,4}`,
    ].join('|') +
    ')',
  'g',
);

const jwt = /^[\w-]+\.[\w-]*\.[\w-]*(?:\.[\w-]+\.[\w-]+)?/;
const identifiers = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

function looksRandom(body: string): boolean {
  if (/\d/.test(body))
    return /[A-Za-z\d]{16}/.test(body) || (/[A-Za-z\d]{10}/.test(body) && /[A-Z]/.test(body) && /[a-z]/.test(body));
  return /[A-Za-z]{20}/.test(body) && !/^[a-z]{0,12}(?:[A-Z][a-z]{2,12})+$/.test(body.slice(0, 200));
}

/** The prefix stays visible, so that a reader can tell whose key it was. */
export function findTokens(text: string, found: Secret[]): void {
  // Every form holds such a run, and most everyday text has none.
  if (!/[\w-]{10}/.test(text)) return;
  eachMatch(tokenForms, text, ({ 0: token, index, groups = {} }) => {
    const prefix = Object.values(groups).find(Boolean) ?? '';
    const body = token.slice(prefix.length);
    if (groups.likely && !looksRandom(body) && !(prefix.endsWith('k-') && identifiers.test(body.replace(/^lf-/, '')))) {
      return;
    }
    const length = groups.jwt ? jwt.exec(token)?.[0].length : token.length;
    if (length) found.push({ start: index + prefix.length, end: index + length, kind: 'token' });
  });
}

export const keyHeader = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** Between the lines of a key: line ends, real or escaped, and what a quoted string or a diff puts around them. */
const keyGap = /(?:[\s"',>#]|\\{1,2}[nr]|\\(?=\s)|(?<=\s)(?:\+(?=\s)|-(?!----))){0,256}/y;
const keyField = /(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.:/@-]{0,200}/y;
const keyLine = /[A-Za-z\d+/=]*(?:\\\/[A-Za-z\d+/=]*){0,64}/y;

/** The body between the armour lines. If the end line is missing, what still looks like a key is hidden. */
export function findPrivateKeys(text: string, found: Secret[]): void {
  if (!text.includes('-----')) return;
  eachMatch(keyHeader, text, ({ 0: header, index }) => {
    const start = endOf(keyGap, text, index + header.length);
    let [at, end, sureEnd] = [start, start, start];
    for (;;) {
      const lineEnd = Math.max(endOf(keyField, text, at), endOf(keyLine, text, at));
      if (lineEnd === at) break;
      if (lineEnd - at >= 16 && (sureEnd === end || end - start < 200)) sureEnd = lineEnd;
      end = lineEnd;
      at = endOf(keyGap, text, end);
    }
    if (!text.startsWith('-----END', at)) end = sureEnd;
    if (end > start) found.push({ start, end, kind: 'private-key' });
    return end;
  });
}
