/** Finds a secret from the environment in what a command prints for its caller, as opposed to a pipe or a file. */
import { Origin, type DataFlow } from './data-flow.js';
import { sourcesOf, type Invocation, type Word } from './invocation.js';
import { anyOf, nameSet } from './name-lists.js';
import type { Analyser } from './reader.js';
import { commandRules } from './rules.js';
import { isSecret, SUBSTITUTION } from './sent-secrets.js';

/** `${#NAME}` and `${NAME:0:4}` do not give the value away. A lower-case name is likelier the script's own. */
const WHOLE_VARIABLE = /\$(?:[eE]nv:)?([A-Z_][A-Z\d_]{1,79})\b|\$\{([A-Z_][A-Z\d_]{1,79})\}/g;
const ECHOES = nameSet('echo printf write-output write-host');
const READS_DRIVE = nameSet('get-childitem get-item get-content');
const SEARCHES = nameSet('grep egrep fgrep rg ag select-string findstr where-object');
const PASSES_ON =
  nameSet(`cat sort uniq head tail tee tr base64 less more column nl sort-object format-list format-table
  out-string out-host`);
/** With these a search or a filter prints only a count, a name or a part. */
const WITHHOLDS = /^(?:-[a-zA-Z]{0,3}[cqlLo][a-zA-Z\d]{0,3}|--(?:count|quiet|silent|only-matching|bytes.*)|-[qQ]uiet)$/;
const INVERTS = /^(?:-[a-zA-Z]{0,3}v[a-zA-Z]{0,3}|--invert-match|-not(?:match|like))$/i;
const SECRET_TERM = anyOf(
  '_?(?:token|secret|pass|passw\\w*|cred|credential|key|api|auth|aws|openai|anthropic|stripe)s?_? \\w+_key',
  'i',
);
const LONGEST_PATTERN = 512;

const secretTermIn = (text: string): string | undefined =>
  text
    .slice(0, LONGEST_PATTERN)
    .match(/\w+/g)
    ?.find((term) => SECRET_TERM.test(term) || isSecret(term));

function secretVariableIn({ text, known }: Word): string | undefined {
  if (known) return undefined;
  const variables = [...text.replace(SUBSTITUTION, '').matchAll(WHOLE_VARIABLE)];
  return variables.map(([, bare, braced]) => bare ?? braced ?? '').find(isSecret);
}

/** The name of the secret that the program prints by itself, or the term that it looks for. */
function printedBy({ program, args }: Invocation): string | undefined {
  if (program === 'printenv') return args.find(({ text }) => isSecret(text))?.text;
  if (ECHOES.has(program)) return args[0]?.text === '-v' ? undefined : args.map(secretVariableIn).find(Boolean);
  if (!READS_DRIVE.has(program)) return undefined;
  return secretTermIn(args.find(({ text }) => /^env:/i.test(text))?.text ?? '');
}

/** Whatever stands after it in a pipeline has that origin too, but may have dropped the values. */
const listsEnvironment = (stage: Invocation, flow: DataFlow): boolean =>
  (flow.originOf(stage) & ~flow.originOfAll(sourcesOf(stage.input)) & Origin.environment) !== 0;

/** Walks a pipeline backwards, for as long as each stage passes its input on. */
function shownBy(last: Invocation, flow: DataFlow): string | undefined {
  let term: string | undefined;
  for (const stage of [last, ...(sourcesOf(last.input)?.toReversed() ?? [])]) {
    const { program, args } = stage;
    const secret = flow.secretOf(stage) ?? printedBy(stage);
    if (secret) return secret;
    if (term && listsEnvironment(stage, flow)) return term;
    if (!SEARCHES.has(program) && !PASSES_ON.has(program)) break;
    if (stage.shell === 'bash' && args.some(({ text }) => WITHHOLDS.test(text))) break;
    if (!SEARCHES.has(program) || args.some(({ text }) => INVERTS.test(text))) continue;
    term ??= secretTermIn(program === 'where-object' ? stage.text : args.map(({ text }) => text).join(' '));
  }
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
  const innermost = invocations.at(-1);
  const wrapped = innermost?.parent && invocation.args.includes(innermost.name) ? printedBy(innermost) : undefined;
  if (wrapped) flow.printsSecret(invocation, wrapped);
  const secret = isCaptured ? undefined : shownBy(invocation, flow);
  if (!secret) return;
  if (!invocation.parent) return reportShown(secret, invocation, analyser, invocation);
  // Whether the output of an inner shell is captured is known only where that shell was started.
  let outer = invocation.parent;
  flow.printsSecret(outer, secret);
  while (outer.parent?.args.includes(outer.name)) flow.printsSecret((outer = outer.parent), secret);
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
