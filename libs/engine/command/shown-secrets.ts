/** Finds a secret from the environment in what a command prints for its caller, as opposed to a pipe or a file. */
import { Origin, type DataFlow } from './data-flow.js';
import { sourcesOf, type Invocation, type Word } from './invocation.js';
import { anyOf, nameMap, nameSet } from './name-lists.js';
import type { Analyser } from './reader.js';
import { commandRules } from './rules.js';
import { loadsSecrets, printsVariables, readsPersonalFile } from './secret-sources.js';
import { isSecret, SUBSTITUTION } from './sent-secrets.js';

/** `${#NAME}` and `${NAME:0:4}` do not give the value away. A lower-case name is likelier the script's own. */
const WHOLE_VARIABLE = /\$(?:[eE]nv:)?([A-Z_][A-Z\d_]{1,79})\b|\$\{([A-Z_][A-Z\d_]{1,79})\}/g;
const ECHOES = nameSet('echo printf write-output write-host');
const SHOWS_BY_NAME = nameMap({ 'declare typeset': '-p', launchctl: 'getenv' });
const READS_DRIVE = nameSet('get-childitem get-item get-content');
const SEARCHES = nameSet('grep egrep fgrep rg ag select-string findstr where-object');
const PASSES_ON =
  nameSet(`cat sort uniq head tail tee tr base64 less more column nl sort-object format-list format-table
  out-string out-host get-content`);
/** With these a search or a filter prints only a count, a name or a part. */
const WITHHOLDS = /^(?:-[a-zA-Z]{0,3}[cqlLo][a-zA-Z\d]{0,3}|--(?:count|quiet|silent|only-matching|bytes.*)|-[qQ]uiet)$/;
const INVERTS = /^(?:-[a-zA-Z]{0,3}v[a-zA-Z]{0,3}|--invert-match|-not(?:match|like))$/i;
const SECRET_TERM = anyOf(
  '_?(?:token|secret|pass|passw\\w*|cred|credential|key|api|auth|aws|openai|anthropic|stripe)s?_? \\w+_key',
  'i',
);
/** An `awk` or `sed` script that prints the whole lines that match. */
const PRINTS_MATCHES = /^(?:\$[01] ?~ ?)?\/[^/]{1,200}\/ ?(?:I?p|\{ ?print(?: \$0)? ?\})?$/;
const DROPS_VALUES = /\b(?:keys|length|split|has|sub)\b/;
/** Outside the environment, these are likelier the names of programs. */
const ALSO_PROGRAMS = /\b(?:aws|api|auth|stripe|pass)\b/g;
/** Names of sockets and files. */
const NO_SECRET = /^(?:ssh_auth|xauth)$/i;
/** A prefix that a service gives its keys. */
const KEY_PREFIX = /(?<![\w-])(?:sk-(?:ant|proj)?|sk_live|gh[po]_|github_pat_|xox[bp]-|AKIA)/;
/** Once a vault has filled it in, such an address holds a password. */
const CONNECTION = /\b(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)(?:_UR[LI])?\b/i;
/** Stands for a whole environment into which secrets were loaded. */
const LOADED = 'all that were loaded for it';
const LISTS_ITSELF = /^(?:env|printenv|set|node|tsx|bun|deno|python[\d.]*|ruby)$/;
const NAMES_ONLY = /\bkeys\(|\b(?:sorted|list|len)\(os\.environ\)/;
const LONGEST_PATTERN = 512;

const secretTermIn = (text: string): string | undefined =>
  text
    .slice(0, LONGEST_PATTERN)
    .match(/\w+/g)
    ?.find((term) => SECRET_TERM.test(term) || (isSecret(term) && !NO_SECRET.test(term))) ??
  KEY_PREFIX.exec(text.slice(0, LONGEST_PATTERN))?.[0];

function secretVariableIn({ text, known }: Word): string | undefined {
  if (known) return undefined;
  const variables = [...text.replace(SUBSTITUTION, '').matchAll(WHOLE_VARIABLE)];
  return variables.map(([, bare, braced]) => bare ?? braced ?? '').find(isSecret);
}

/** The name of the secret that the program prints by itself, or the term that it looks for. */
function printedBy({ program, args, input }: Invocation): string | undefined {
  if (program === 'printenv' || (args[0] && SHOWS_BY_NAME.get(program) === args[0].text))
    return args.find(({ text }) => !text.includes('=') && isSecret(text))?.text;
  if (program === 'cat') return input?.kind === 'text' && args.length === 0 ? secretVariableIn(input.text) : undefined;
  if (ECHOES.has(program)) return args[0]?.text === '-v' ? undefined : args.map(secretVariableIn).find(Boolean);
  if (!READS_DRIVE.has(program)) return undefined;
  return secretTermIn(args.find(({ text }) => /^env:/i.test(text))?.text ?? '');
}

/** Whatever stands after it in a pipeline has that origin too, but may have dropped the values. */
const listsEnvironment = (stage: Invocation, flow: DataFlow): boolean =>
  (flow.originOf(stage) & ~flow.originOfAll(sourcesOf(stage.input)) & Origin.environment) !== 0;

function printsLoaded(stage: Invocation, flow: DataFlow): string | undefined {
  const named = stage.program === 'printenv' && stage.args.find(({ text }) => CONNECTION.test(text))?.text;
  if (!named && !listsEnvironment(stage, flow)) return undefined;
  // A shell or a wrapper has that origin from its commands, which are asked in their own right.
  if (!named && !LISTS_ITSELF.test(stage.program)) return undefined;
  if (stage.args.some(({ text }) => NAMES_ONLY.test(text))) return undefined;
  for (let at: Invocation | undefined = stage; at; at = at.parent) if (loadsSecrets(at)) return named || LOADED;
  return undefined;
}

const isSearch = ({ program, args }: Invocation): boolean =>
  SEARCHES.has(program) ||
  (program === 'awk' && args.some(({ text }) => PRINTS_MATCHES.test(text))) ||
  (program === 'sed' && args.length === 2 && PRINTS_MATCHES.test(args[1]?.text ?? ''));

const passesOn = ({ program, args }: Invocation): boolean =>
  PASSES_ON.has(program) || (program === 'jq' && !args.some(({ text }) => DROPS_VALUES.test(text)));

/** What a search looks for, as opposed to where. */
function patternOf({ program, args, text }: Invocation): string {
  if (program === 'where-object') return text;
  return args.map((word) => (SEARCHES.has(program) && /^[~/]/.test(word.text) ? '' : word.text)).join(' ');
}

/** Walks a pipeline backwards, for as long as each stage passes its input on. */
function shownBy(last: Invocation, flow: DataFlow): string | undefined {
  let sought: string | undefined;
  for (const stage of [last, ...(sourcesOf(last.input)?.toReversed() ?? [])]) {
    const { args } = stage;
    const secret = flow.secretOf(stage) ?? printedBy(stage) ?? printsLoaded(stage, flow);
    if (secret === LOADED && sought) return secretTermIn(sought) ?? CONNECTION.exec(sought)?.[0];
    if (secret) return secret;
    if (sought && listsEnvironment(stage, flow)) return secretTermIn(sought);
    if (sought && printsVariables(stage)) return secretTermIn(sought.replace(ALSO_PROGRAMS, ''));
    const searches = isSearch(stage);
    if (!searches && !passesOn(stage)) break;
    if (stage.shell === 'bash' && args.some(({ text }) => WITHHOLDS.test(text))) break;
    if (searches && !args.some(({ text }) => INVERTS.test(text))) sought = `${patternOf(stage)} ${sought ?? ''}`;
    if (sought && readsPersonalFile(stage)) return secretTermIn(sought.replace(ALSO_PROGRAMS, ''));
  }
  return undefined;
}

/** `npx` drops a version from the name. */
const isWrapped = ({ parent, name }: Invocation): boolean =>
  parent?.args.some(({ text }) => text === name.text || text.startsWith(`${name.text}@`)) ?? false;

/** The last program that `wrapper` runs from its own arguments, through any number of other wrappers. */
function wrappedBy(wrapper: Invocation, last: Invocation | undefined): Invocation | undefined {
  // A statement of a one-liner stands for its interpreter.
  const innermost = last?.program === '' ? last.parent : last;
  for (let at = innermost; at && at !== wrapper && isWrapped(at); at = at.parent)
    if (at.parent === wrapper) return innermost;
  return undefined;
}

function reportShown(
  secret: string,
  { text, line }: Pick<Invocation, 'text' | 'line'>,
  analyser: Analyser,
  invocation?: Invocation,
): void {
  const reason = `Prints secrets from the environment (${secret}), which puts them in the agent's transcript.`;
  analyser.hit({ rule: commandRules['credentials.search-environment'], reason, text, line, invocation });
}

/** Call it once the invocation has run. `isCaptured` says that a pipe, a substitution or a file takes its output. */
export function followSecrets(invocation: Invocation, isCaptured: boolean, analyser: Analyser): void {
  const { flow, invocations } = analyser;
  // A wrapper, such as `sudo` or `docker exec`, prints what its program prints.
  const innermost = wrappedBy(invocation, invocations.at(-1));
  const wrapped = innermost && (printedBy(innermost) ?? printsLoaded(innermost, flow));
  if (wrapped) flow.printsSecret(invocation, wrapped);
  const secret = isCaptured ? undefined : shownBy(invocation, flow);
  if (!secret) return;
  if (!invocation.parent) return reportShown(secret, invocation, analyser, invocation);
  // Whether the output of an inner shell is captured is known only where that shell was started.
  let outer = invocation.parent;
  flow.printsSecret(outer, secret);
  while (outer.parent && isWrapped(outer)) flow.printsSecret((outer = outer.parent), secret);
}

/** PowerShell prints the value of a statement that assigns nothing. */
export function followPrintedValue(
  words: readonly Word[],
  place: Pick<Invocation, 'text' | 'line'>,
  analyser: Analyser,
): void {
  for (const word of words) {
    const last = word.from?.at(-1);
    const secret = last ? shownBy(last, analyser.flow) : /\$env:/i.test(word.text) && secretVariableIn(word);
    if (secret) return reportShown(secret, last ?? place, analyser, last);
  }
}
