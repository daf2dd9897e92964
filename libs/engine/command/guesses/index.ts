/** Judges what no rule knows by the verbs in its name. docs/guesses.md says what is read. */
import type { Hit } from '../../rule.js';
import { joinWords, type Invocation, type Word } from '../invocation.js';
import { commandRules } from '../rules.js';
import { findRow } from '../tables/index.js';
import { onlyPretends } from '../tables/row.js';
import { Arguments } from '../tables/use-pattern.js';
import { ownArguments, talksAboutCommands, wrappedListedUse } from '../unknown-wrappers.js';
import { MOST_ARGUMENTS, operandsOf, readArguments, strengthenerIn, type Found } from './arguments.js';
import { reasonFor } from './phrase.js';
import {
  installsPackages,
  isPartlyKnown,
  isScript,
  readProgramName,
  settingOf,
  settingOfScript,
  takesData,
} from './program-names.js';
import { guessOf } from './rule.js';
import { isStartedAsTask, isTaskRunner, readTask, readTasks, scriptArguments } from './tasks.js';

export type Guess = Pick<Hit, 'rule' | 'reason' | 'cause'>;

const REHEARSAL = /^--(?:dry|check|preview|simulate|pretend|plan|no-?op|no-act|list|validate(?:-only)?)$/;
const ADDS_PACKAGE = /^(?:add|get|remove|rm|new|update|mod|work)$/;
const ON_THIS_MACHINE =
  /(?:^| )--(?:local|(?:network|env|environment|stage|target)[ =](?:local|localhost|hardhat|anvil))(?: |$)/;
const PNPM_SWITCH = /^--(?:prod|dev|legacy)$/;
const LONGEST_SHOWN = 80;

export function guessFrom(invocation: Invocation, isKnown: boolean): Guess | undefined {
  const { program, args } = invocation;
  if (isKnown ? args.length === 0 : takesData(program) || talksAboutCommands(program)) return undefined;
  const isOpen = !isKnown && !isTaskRunner(program);
  const wrapped = isOpen ? wrappedListedUse(invocation) : undefined;
  if (wrapped) return { ...wrapped, rule: commandRules[wrapped.rule] };

  const found = isOpen ? readUnknown(invocation) : readKnown(invocation);
  if (typeof found !== 'object') return undefined;
  if (onlyPretends(new Arguments(args)) || args.some(({ text }) => REHEARSAL.test(text))) return undefined;
  const { suggestion, words } = found;
  if (suggestion.harm.category === 'publish' && ON_THIS_MACHINE.test(joinWords(head(args)).text)) return undefined;
  const quoted = words.map(({ text }) => (text[0] === '-' ? text.replace(/=.*/s, '') : text)).join(' ');
  const unknown = `${isOpen && !findRow(program) ? '' : 'this use of '}${program.slice(0, LONGEST_SHOWN)}`;
  const reason = reasonFor(quoted.slice(0, LONGEST_SHOWN), suggestion.harm, unknown);
  return { rule: guessOf(suggestion.harm.category), reason, cause: words };
}

const head = (args: readonly Word[]): readonly Word[] =>
  args.length > MOST_ARGUMENTS ? args.slice(0, MOST_ARGUMENTS) : args;

function readKnown({ program, args }: Invocation): Found | 'harmless' | undefined {
  // Git hands a subcommand that it lacks to a program of that name, such as `git-obliterate`.
  if (program === 'git') return args[0] && readTask(args[0], []);
  const given = isPartlyKnown(program) ? head(args) : scriptArguments(program, head(args));
  return given
    ? readArguments(given, settingOfScript(head(args).at(-given.length - 1)))
    : readTasks(program, head(args));
}

function readUnknown(invocation: Invocation): Found | 'harmless' | undefined {
  const { program, name } = invocation;
  if (!name.known && !name.text.includes('/')) return undefined;
  const args = head(ownArguments(invocation));
  // pnpm's own `deploy` copies a package into a folder.
  if (
    program === 'deploy' &&
    invocation.parent?.program === 'pnpm' &&
    operandsOf(args.filter(({ text }) => !PNPM_SWITCH.test(text))).length > 0
  )
    return undefined;
  if (isStartedAsTask(invocation)) return readTask(name, args, true) ?? readArguments(args);
  const given = scriptArguments(program, args);
  if (given || isScript(invocation))
    return readArguments(given ?? args, settingOfScript(given ? args.at(-given.length - 1) : name));
  if (installsPackages(program) && ADDS_PACKAGE.test(args[0]?.text ?? '')) return undefined;
  const found = readArguments(args, settingOf(program));
  if (found) return found;
  const strengthener = strengthenerIn(args);
  const suggestion = readProgramName(invocation, strengthener !== undefined);
  return suggestion && { suggestion, words: suggestion.needsStrength && strengthener ? [name, strengthener] : [name] };
}
