/** Finds entries that are spelled as in an agent's own settings, and so can never match what their author meant. */
import type { MatchKey } from '#engine';
import type { WrittenPolicy } from '../document/schema.js';
import { lists, type RuleList } from '../layering/keys.js';
import { problemAt, quote, type Problem, type Written } from '../problem.js';

type Kind = Extract<MatchKey, 'command' | 'path' | 'tool' | 'host'>;

interface Entry extends Written<string> {
  readonly kind: Kind;
  readonly verdict: string;
  readonly isOfRule: boolean;
}

const listKinds: readonly [RuleList, Kind, verdict: string][] = [
  [lists.deny, 'command', 'deny'],
  [lists.ask, 'command', 'ask'],
  [lists.allowlist, 'command', 'allow'],
  [lists.deniedPaths, 'path', 'deny'],
  [lists.askedPaths, 'path', 'ask'],
  [lists.deniedTools, 'tool', 'deny'],
  [lists.askedTools, 'tool', 'ask'],
];

const entriesOf = (policy: WrittenPolicy): Entry[] => [
  ...listKinds.flatMap(([list, kind, verdict]) =>
    list.in(policy).map((entry) => ({ ...entry, kind, verdict, isOfRule: false })),
  ),
  ...(policy.rules ?? []).flatMap(({ match, verdict }) =>
    (['command', 'path', 'tool', 'host'] as const).flatMap((kind) =>
      (match?.[kind] ?? []).map((entry) => ({ ...entry, kind, verdict: verdict?.value ?? 'deny', isOfRule: true })),
    ),
  ),
];

/** `make *`, since `make*` would also match `makepkg`. */
const withArguments = (command: string): string => (command.includes(' ') ? `${command}*` : `${command} *`);

/** Other products' wrappers, with what each stands for here. */
const wrappers: readonly [RegExp, Kind, respell: (inner: string) => string][] = [
  [
    /^(?:Bash|Shell|PowerShell|run_shell_command|ShellTool)\((.*)\)$/is,
    'command',
    (inner) => (inner.endsWith(':*') ? withArguments(inner.slice(0, -2)) : inner || '*'),
  ],
  [
    /^(?:Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep|read_file|write_file)\((.*)\)$/is,
    'path',
    (inner) => inner.replace(/^\.\/|^\/(?=\/)/, ''),
  ],
  [/^(?:WebFetch|web_fetch)\((?:domain:)?(.*)\)$/is, 'host', (inner) => inner],
  [/^Mcp\((.*)\)$/is, 'tool', (inner) => inner.replace(':', '/')],
  [/^mcp__(\S+)$/i, 'tool', (inner) => (inner.includes('__') ? inner.replace('__', '/') : `${inner}/*`)],
];

function homeOf(kind: Kind, { verdict, isOfRule }: Entry): string {
  if (isOfRule) return `match.${kind}`;
  const list = listKinds.find((each) => each[1] === kind && each[2] === verdict)?.[0].key;
  return list ?? `match.${kind} of ${verdict === 'deny' ? 'a' : 'an'} ${verdict} rule`;
}

function foreignSyntax(entry: Entry): string | undefined {
  for (const [wrapper, kind, respell] of wrappers) {
    const inner = wrapper.exec(entry.value)?.[1];
    if (inner === undefined) continue;
    const where = kind === entry.kind ? '' : ` in ${homeOf(kind, entry)}`;
    return `that is the spelling of an agent's own settings; write ${quote(respell(inner.trim()))}${where}`;
  }
  return undefined;
}

/** Programs whose tasks, owners or remote paths have colons in their names. */
const TAKES_COLONS =
  /^(?:\S*\/)?(?:yarn|pnpm|bun|rake|rails|just|task|mise|mix|nx|turbo|gradlew?|mvnw?|composer|artisan|console|symfony|heroku|sfdx|netlify|firebase|drush|chown|scp|rsync|rclone)$/;
/** After these verbs comes a script or an image. */
const NAMING_VERB = /^(?:run|run-script|pull|push|rmi|tag)$/;
/** After these it is a program, a file or a remote, whose name has no colon. */
const PLAIN_OPERAND = /^(?:(?:uv|poetry|pipenv|pipx|go|cargo) run|git (?:push|pull|tag))$/;
const OWN_VERB = /^(?:-[^=]*|install|add|remove|publish|run|exec)$/;
/** A scheme, a host, a port or a revision. */
const BEFORE_COLON = /^(?:https?|s3|gs|ftp|ssh|file|localhost|HEAD|\d+)$|[/.@*]/;
const LOCAL_FILE = /^[/.~]|\.(?:py|sh|[cm]?js|ts|go|rb|php|json|ya?ml|toml|txt)$/;

/** Whether a colon can really follow the word `last`, which comes after `words`. */
function takesColon(words: readonly string[], last: string): boolean {
  if (words.length === 0 || OWN_VERB.test(last) || PLAIN_OPERAND.test(words.join(' '))) return false;
  if (words.some((word) => TAKES_COLONS.test(word) || NAMING_VERB.test(word))) return true;
  return BEFORE_COLON.test(last) && !LOCAL_FILE.test(last);
}

function prefixSyntax({ kind, value, endsInSpace }: Entry): string | undefined {
  if (kind !== 'command') return undefined;
  if (endsInSpace && !value.endsWith('*'))
    return `a space at the end does not stand for arguments; write ${quote(`${value} *`)}`;
  if (!/[\w/.~+-]:\*$/.test(value)) return undefined;
  const words = value.slice(0, -2).split(/\s+/);
  const last = words.pop() ?? '';
  if (takesColon(words, last)) return undefined;
  return `":*" does not stand for arguments here; write ${quote(withArguments(value.slice(0, -2)))}, or "[:]*" for a real colon`;
}

const FOLDER_NAME = String.raw`(?:cwd|workspace\w*|(?:\w+_)?project_?(?:dir|root|path)|repo_?root)`;
/** A command may hold a `$NAME` or a brace of its own, so there only the names of a project's folder count. */
const PLACEHOLDER = new RegExp(String.raw`\$?\{\{?\s*${FOLDER_NAME}\s*\}?\}|\$cwd\b`, 'i');
const VARIABLE = /(?!^\$\{?HOME\b)(?:\$\{[^}]*\}|\$(?!RECYCLE\.BIN)[A-Z_]{2,}\b)/;

function variable({ kind, value, verdict }: Entry): string | undefined {
  const name = (PLACEHOLDER.exec(value) ?? (kind === 'command' ? undefined : VARIABLE.exec(value)))?.[0];
  if (name === undefined) return undefined;
  const anywhere = kind === 'path' ? value.replace(name, '**').replace(/^\/\*\*/, '**') : value.replace(name, '*');
  // Any folder at all is more than an allow rule meant.
  const otherwise = verdict === 'allow' ? '' : `, or ${quote(anywhere)}`;
  return `variables such as ${name} are not expanded; write out what it stands for${otherwise}`;
}

/** Errors under ruleset 2, and warnings under 1, where they have always been accepted. */
export const deadEntries = (policy: WrittenPolicy): Problem[] =>
  entriesOf(policy).flatMap((entry) => {
    const why = foreignSyntax(entry) ?? prefixSyntax(entry) ?? variable(entry);
    return why ? problemAt(entry, `${quote(entry.value)} in ${entry.path} cannot match what it means: ${why}`) : [];
  });

const BARE_COMMAND = /^[a-z][\w.-]*(?: [a-z][\w-]*){0,2}$/i;

const MOST_NAMED = 5;

/** Entries that can match, but probably less than their author thinks. */
export function doubtfulEntries(policy: WrittenPolicy): Problem[] {
  const entries = entriesOf(policy);
  return [...withoutArguments(entries), ...toolsAmongCommands(entries)];
}

function withoutArguments(entries: readonly Entry[]): Problem[] {
  const stopping = entries.filter(({ kind, verdict }) => kind === 'command' && verdict !== 'allow');
  const patterns = new Set(stopping.map(({ value }) => value));
  const bare = stopping
    .filter(({ value, endsInSpace }) => BARE_COMMAND.test(value) && !value.startsWith('mcp__') && !endsInSpace)
    .filter(({ value }) => !patterns.has(`${value}*`) && !patterns.has(`${value} *`));
  return bare.slice(0, MOST_NAMED).map((entry, at) => {
    const { value } = entry;
    const wider = `${value.includes(' ') ? 'write' : 'add'} ${quote(withArguments(value))} to cover those too`;
    const more =
      at === MOST_NAMED - 1 && bare.length > MOST_NAMED ? `, and so for ${bare.length - MOST_NAMED} more` : '';
    return problemAt(entry, `${quote(value)} matches only that command with no arguments; ${wider}${more}`);
  });
}

/** `scripts/build_*` may well be a program, so only a server that the policy names elsewhere counts. */
function toolsAmongCommands(entries: readonly Entry[]): Problem[] {
  const servers = new Set(entries.flatMap(({ kind, value }) => (kind === 'tool' ? value.split('/', 1) : [])));
  return entries.flatMap((entry) => {
    const { kind, value, verdict } = entry;
    if (kind !== 'command' || verdict !== 'allow' || !servers.has(/^([\w-]+)\/[\w*-]+$/.exec(value)?.[1] ?? ''))
      return [];
    const remedy = `write the rule { id: …, match: { tool: ${quote(value)} }, verdict: allow }`;
    return problemAt(entry, `${quote(value)} is tried on commands, and never clears a tool call; ${remedy}`);
  });
}
