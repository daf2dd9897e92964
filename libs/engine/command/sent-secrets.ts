/** Finds a secret-named variable among what a program sends, unless it goes to the service that it belongs to. */
import { secretNamed } from '../guards/secrets/names.js';
import { sourcesOf, type Invocation, type Word } from './invocation.js';
import { nameList, nameMap } from './name-lists.js';

const VARIABLE = /\$\{?(?:env:)?([A-Za-z_]\w{1,79})|%([A-Za-z_]\w{1,79})%/gi;
export const SUBSTITUTION = /\$\((?:[^()]|\([^()]{0,256}\)){0,1024}\)|`[^`]{0,1024}`/g;
/** Programs whose output holds their arguments or their input. */
const REPEATS = /^(?:echo|printf|cat|tee|jq|base(?:32|64)|xxd|od|rev|tr|gzip|write-output|convertto-json)$/;
/** Options whose value stays on this machine, or goes to a proxy. */
const LOCAL_OPTION = /^(?:-[iUx]|--(?:key|cert|pass|proxy|proxy-user|output|netrc-file))$/;
const LOGIN_OPTION = /^(?:-[a-zA-Z]*u|-[ab]|--(?:user|auth|oauth2-bearer|cookie|(?:http-|ftp-)?password)|-[Tt]oken)$/;
const LOGIN = new RegExp(
  [
    '^(?:--header=|-H)?[\\w-]*(?:auth|token|key|secret|cookie|password)[\\w-]*:',
    '^(?:-u|--(?:user|auth|oauth2-bearer|(?:http-|ftp-)?password)=)',
    '^[a-z+]+://[^/@]*[$%][^/@]*@[^$%]*$',
    '^[^?]*\\?(?:[^$%]*&)?(?:api_?key|access_token|appid)=[$%][{\\w:}%]+(?:&[^$%]*)?$',
  ].join('|'),
  'i',
);
export const THIS_MACHINE = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|[\w.-]+\.localhost)$/;
const GENERIC =
  /^(?:api|app|access|auth|bearer|client|secrets?|private|keys?|token|pass(?:word|wd)?|pwd|pat|my|user|admin|com|net|org|www)$/;

/** The first word of a variable's name, with the domains that issue such secrets. */
const ISSUERS = nameMap({
  'aws amazon': 'amazonaws.com amazon.com',
  'gh github': 'github.com githubusercontent.com ghcr.io ghe.com',
  'google gcp gcloud gemini': 'googleapis.com google.com',
  azure: 'azure.com microsoft.com microsoftonline.com windows.net visualstudio.com',
  'hf huggingface': 'huggingface.co hf.co',
  'cf cloudflare': 'cloudflare.com',
  npm: 'npmjs.org npmjs.com',
  'dd datadog': 'datadoghq.com datadoghq.eu',
  'anthropic claude': 'anthropic.com',
  openai: 'openai.com azure.com',
  slack: 'slack.com',
  stripe: 'stripe.com',
});

export const isSecret = (name: string): boolean =>
  secretNamed(name) !== undefined || ISSUERS.has(/^([a-z]+)_key$/.exec(name.toLowerCase())?.[1] ?? '');

export const hostOf = (url: string): string =>
  (/^(?:[a-z+]+:\/\/)?(?:[^/?#]*@)?(\[[^\]]*\]|[^/:?#]*)/i.exec(url)?.[1] ?? '').toLowerCase();

/** A secret that logs in may go to any host, unless it is known who issued it. */
function belongsAt(name: string, host: string, logsIn: boolean): boolean {
  const words = name.toLowerCase().split('_');
  const issuers = ISSUERS.get(words[0] ?? '');
  const isKnown = !/^$|^[$%][^.]*$/.test(host);
  if (THIS_MACHINE.test(host) || (logsIn && !(issuers && isKnown))) return true;
  if (issuers && isKnown) return nameList(issuers).some((domain) => `.${host}`.endsWith(`.${domain}`));
  const labels = host.split(/[^a-z\d]+/);
  return words.some(
    (word) =>
      !GENERIC.test(word) && labels.some((label) => label === word || (word.length > 5 && label.startsWith(word))),
  );
}

function secretsIn({ text, known }: Word): string[] {
  if (known) return [];
  // A substitution keeps its spelling, but what it prints is told by its programs.
  const own = text.replace(SUBSTITUTION, '');
  return [...own.matchAll(VARIABLE)].map(([, name, windows]) => name ?? windows ?? '').filter(isSecret);
}

function printedBy({ program, args, input }: Invocation): string[] {
  if (program === 'printenv') return args.map(({ text }) => text).filter(isSecret);
  return REPEATS.test(program) ? [...args, ...(input?.kind === 'text' ? [input.text] : [])].flatMap(secretsIn) : [];
}

const carriedBy = (word: Word): string[] => [...secretsIn(word), ...(word.from ?? []).flatMap(printedBy)];

export interface Transfer {
  readonly urls: Word[];
  /** The arguments and the input leave too, and not the addresses alone. */
  whole: boolean;
  readonly texts: Word[];
}

export function sentSecret({ args, input }: Invocation, { urls, whole, texts }: Transfer): string | undefined {
  const hosts = urls.length > 0 ? urls.map(({ text }) => hostOf(text)) : [''];
  const stray = (names: string[], logsIn = false) =>
    names.find((name) => !hosts.every((host) => belongsAt(name, host, logsIn)));

  for (const [at, word] of (whole ? args : urls).entries()) {
    const option = (whole && args[at - 1]?.text) || '';
    if ((word.known && !word.from) || LOCAL_OPTION.test(option)) continue;
    const logsIn = LOGIN.test(word.text) || (urls.length > 0 && LOGIN_OPTION.test(option));
    const name = stray(carriedBy(word), logsIn);
    if (name) return name;
  }
  const piped = whole ? (sourcesOf(input) ?? []).flatMap(printedBy) : [];
  const typed = whole && input?.kind === 'text' ? [input.text] : [];
  return stray([...[...texts, ...typed].flatMap(carriedBy), ...piped]);
}
