/** Which package scripts, make targets, tests and modules a command names. */
import type { ScriptRun } from '../activity.js';
import { literal, type Invocation } from '../invocation.js';
import { nameMap, nameSet } from '../name-lists.js';
import { optionReader } from '../options.js';
import { pathOf, resolvePath } from '../paths.js';

export type Target = Pick<ScriptRun, 'path' | 'name' | 'args' | 'language'>;

const MOST_TARGETS = 16;

const readMake = optionReader(
  `C|directory= f|makefile|file= I|include-dir= o|old-file= W|what-if= j|jobs? l|load-average? O?
   n|just-print|recon|dry-run q|question t|touch v|version h|help`,
);

function make(invocation: Invocation): Target[] {
  const options = readMake(invocation.args);
  if (options.has('dry-run', 'question', 'touch', 'version', 'help')) return [];
  const cwd = options.values('directory').reduce((at, { text }) => resolvePath(text, at), invocation.cwd);
  const path = resolvePath(options.value('file')?.text ?? 'Makefile', cwd);
  const args = options.operands.filter(({ text }) => text.includes('='));
  const goals = options.operands.filter(({ text }) => !/=|^\d+$/.test(text)).slice(0, MOST_TARGETS);
  return (goals.length > 0 ? goals : [literal('')]).map(({ text: name }) => ({ path, name, args }));
}

const readPackage = optionReader('C|prefix|dir|cwd|folder= w|F|filter|workspace= loglevel= h|help');
const RUNS = nameSet('run run-script rum urn');
const SHORT_FOR = nameMap({ 't tst test': 'test', start: 'start', stop: 'stop', restart: 'restart' });
/** These never mean a script of that name. */
const BUILT_IN = nameSet('install i add remove exec dlx x publish pack link init create audit list why info');

const packageScript =
  (needsRun: boolean) =>
  (invocation: Invocation): Target[] => {
    const options = readPackage(invocation.args);
    // Only the project's settings say in which folder a workspace lies.
    if (options.has('workspace', 'help')) return [];
    const [verb, ...rest] = options.operands;
    const bare = needsRun ? SHORT_FOR.get(verb?.text ?? '') : BUILT_IN.has(verb?.text ?? '') ? undefined : verb?.text;
    const name = RUNS.has(verb?.text ?? '') ? rest.shift()?.text : bare;
    const folder = options.value('folder')?.text ?? '.';
    return name ? [{ path: pathOf(literal(`${folder}/package.json`), invocation), name, args: rest }] : [];
  };

const pythonFiles = (invocation: Invocation): Target[] =>
  invocation.args
    .flatMap(({ text }) => /^[^-].*?\.py(?=$|::)/.exec(text) ?? [])
    .slice(0, MOST_TARGETS)
    .map((file) => ({ path: pathOf(literal(file), invocation), language: 'python' }));

const INSTALLED = nameSet(
  'pip pytest unittest venv django http.server json.tool coverage pdb cProfile build mypy black',
);

/** `python -m a.b` runs `a/b.py`. */
function pythonModule(invocation: Invocation): Target[] {
  const [option, module] = invocation.args;
  if (option?.text !== '-m' || !module?.known || INSTALLED.has(module.text)) return [];
  return [{ path: pathOf(literal(`${module.text.replaceAll('.', '/')}.py`), invocation), language: 'python' }];
}

function nodeRun(invocation: Invocation): Target[] {
  const [option, script] = invocation.args;
  return option?.text === '--run' && script
    ? [{ path: pathOf(literal('package.json'), invocation), name: script.text }]
    : [];
}

const runners = nameMap({
  'pytest py.test unittest coverage pdb cprofile': pythonFiles,
  'python python3': pythonModule,
  node: nodeRun,
  'make gmake': make,
  npm: packageScript(true),
  'pnpm yarn bun': packageScript(false),
});

const NONE: readonly Target[] = [];

export const targetsNamedBy = (invocation: Invocation): readonly Target[] =>
  runners.get(invocation.program)?.(invocation) ?? NONE;
