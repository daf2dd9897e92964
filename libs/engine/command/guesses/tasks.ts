/** Finds the package scripts, make targets and tasks that a command names, and the arguments that it gives to a script. */
import type { Invocation, Word } from '../invocation.js';
import { nameMap } from '../name-lists.js';
import { programName } from '../paths.js';
import { isOption, operandsOf, readArguments, strengthenerIn, type Found } from './arguments.js';
import { isSuggestion, partsOf, readPhrase } from './phrase.js';
import { takesData } from './program-names.js';

interface Runner {
  /** The subcommands that a task follows. */
  readonly verbs?: RegExp;
  /** Without such a subcommand, it does work of its own. */
  readonly needsVerb?: true;
  /** Every operand is a task. Otherwise the first is, and the rest are its arguments. */
  readonly many?: true;
  /** Options with which it runs nothing. */
  readonly pretends?: RegExp;
  /** Options that take a value. If given, no other does. */
  readonly valued?: RegExp;
  /** Options whose value is a task. */
  readonly naming?: RegExp;
  /** Here a task called `release` publishes. Elsewhere it is the optimised build. */
  readonly releases?: true;
}

const packageScripts: Runner = {
  verbs: /^(?:run|run-script)$/,
  needsVerb: true,
  valued: /^(?:-[wCF]|--(?:workspace|prefix|filter|cwd|dir|working-dir))$/,
  releases: true,
};

const runners = nameMap<Runner>({
  'npm pnpm yarn bun': packageScripts,
  composer: { ...packageScripts, needsVerb: undefined },
  deno: { verbs: /^task$/, needsVerb: true, releases: true },
  'make gmake bmake ninja': {
    many: true,
    pretends: /^(?:-[a-z]?[nq]|--(?:just-print|recon|question))$/,
    valued: /^(?:-[CfIoW]|--(?:directory|file|makefile))$/,
  },
  'just task go-task mage invoke inv fab poe grunt gulp rake sbt lein': {
    many: true,
    pretends: /^(?:-[nlTD]|--(?:dry|list|show|summary|tasks|describe))$/,
  },
  'gradle gradlew gradlew.bat mvn mvnw': {
    many: true,
    pretends: /^-m$/,
    valued: /^(?:-[xpPfsb]|-pl|--(?:exclude-task|tests|project-dir|projects|task))$/,
  },
  mix: {},
  'mise rtx moon bazel': { verbs: /^run$/, needsVerb: true },
  'turbo nx lerna': {
    verbs: /^(?:run|run-many|affected)$/,
    many: true,
    naming: /^(?:-t|--targets?)$/,
    pretends: /^--(?:dry|graph)(?:=|$)/,
    releases: true,
  },
  'npm-run-all run-s run-p': { many: true, valued: /^$/, releases: true },
  'tox nox': { needsVerb: true, naming: /^(?:-[es]|--sessions?)$/ },
});

/** These are given a script, and then the script's own arguments. */
const INTERPRETER =
  /^(?:(?:python|pypy|ruby|perl|php)[\d.]*|py|node|nodejs|tsx|ts-node|zx|bun|deno|(?:ba|z|da)?sh|java)$/;
const INLINE_CODE = /^(?:-[a-z]*[ceEmpr]|--(?:eval|print|test|check))$/;
const JAVA_PATH = /^(?:-cp|-classpath|--class-path|-p|--module-path)$/;
const SCRIPT = /[./]|^[A-Z]/;

/** After a task that only builds or tests, the other words select what it works on. */
const SELECTS = /^(?:test|lint|check|help|generate|g|add|install)$/;
const TASK = /^(?:\/\/|[:@])?[a-z][\w:./,-]{0,79}$/i;
const FILE = /\.[a-z]{1,4}$(?<!\.(?:drop|wipe|push))/;

export const isTaskRunner = (program: string): boolean => runners.has(program);
export const isInterpreter = (program: string): boolean => INTERPRETER.test(program);

/** `yarn db:reset` and `pdm run db-reset` are traced as programs, although they are likelier to be scripts. */
export const isStartedAsTask = ({ parent, name }: Invocation): boolean =>
  parent !== undefined &&
  /^(?:yarn|pnpm|bun|pdm|pipenv|hatch|rye|pixi|devbox)$/.test(parent.program) &&
  !name.text.includes('/') &&
  !parent.args.some(({ text }, at) => at < 4 && /^(?:exec|dlx|x)$/.test(text));

export function readTask(task: Word, args: readonly Word[], releases = false): Found | 'harmless' | undefined {
  if (!task.known || !TASK.test(task.text) || FILE.test(task.text)) return undefined;
  const strengthener = strengthenerIn(args);
  let isHarmless = false;
  // In Gradle's `:delete-service:test`, all but the end names a project.
  const own = task.text[0] === ':' ? task.text.slice(task.text.lastIndexOf(':') + 1) : task.text;
  for (const name of own.split(/,|[-_:]and[-_:]|And(?=[A-Z])/)) {
    const strengthened = strengthener !== undefined || (releases && /^release(?::(?:major|minor|patch))?$/.test(name));
    const reading = readPhrase(partsOf(name), { strengthened });
    if (isSuggestion(reading))
      return { suggestion: reading, words: reading.needsStrength && strengthener ? [task, strengthener] : [task] };
    isHarmless ||= reading !== undefined;
  }
  return isHarmless ? 'harmless' : undefined;
}

export function readTasks(program: string, args: readonly Word[]): Found | 'harmless' | undefined {
  const runner = runners.get(program);
  if (!runner || args.some(({ text }) => runner.pretends?.test(text))) return undefined;
  const { verbs, needsVerb, many, valued, naming, releases } = runner;
  const follows = (at: number, option: RegExp | undefined) => option?.test(args[at - 1]?.text ?? '-') === true;
  const operands = valued ? args.filter((word, at) => !isOption(word) && !follows(at, valued)) : operandsOf(args);
  const hasVerb = verbs?.test(operands[0]?.text ?? '') === true;
  const listed = hasVerb ? operands.slice(1) : needsVerb ? [] : operands;
  const tasks = [...args.filter((_, at) => follows(at, naming)), ...(many ? listed : listed.slice(0, 1))];
  // `make test deploy` runs both, but `just test delete_user` runs one test.
  if (!valued && SELECTS.test(tasks[0]?.text ?? '')) return 'harmless';
  const readings = tasks.map((task) => readTask(task, args, releases));
  const found = readings.find((reading) => typeof reading === 'object');
  if (found || !listed[0] || readings[0] === 'harmless' || (many && valued)) return found;
  return readArguments(args.slice(args.indexOf(listed[0])));
}

/** Undefined unless it is an interpreter that is given a script. */
export function scriptArguments(program: string, args: readonly Word[]): readonly Word[] | undefined {
  if (args.length < 2 || !INTERPRETER.test(program)) return undefined;
  const at = args.findIndex(
    (word, index) => !isOption(word) && SCRIPT.test(word.text) && !JAVA_PATH.test(args[index - 1]?.text ?? ''),
  );
  const before = args.slice(0, Math.max(at, 0));
  const runsScript = before.every((word) =>
    program === 'java' ? true : isOption(word) ? !INLINE_CODE.test(word.text) : word.text === 'run',
  );
  if (at < 0 || !runsScript) return undefined;
  return takesData(programName(args[at]?.text ?? '').replace(/\.\w+$/, '')) ? [] : args.slice(at + 1);
}
