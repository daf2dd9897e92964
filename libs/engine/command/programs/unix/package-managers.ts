/** Package managers and version managers that run a program in a project's environment. */
import { joinWords, literal, unknown, withText, type Invocation, type Word } from '../../invocation.js';
import { nameSet } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { takeVariables } from '../common.js';
import { afterMarker } from './wrappers.js';

interface PackageManager {
  /** The subcommands that start a program; without any, the program itself does. */
  readonly verbs?: string;
  /** Words that may stand before the verb, as in `uv program run`. */
  readonly groups?: string;
  readonly options?: string;
  readonly skip?: number;
  /** Subcommands that change nothing. */
  readonly queries?: string;
  /** Any other subcommand may be a program too, as in `yarn rimraf`. */
  readonly implicit?: boolean;
}

/** In `options`, the long names `chdir`, `call` and `module` mean a directory, a shell text and a Python module. */
function packageManager(names: string, row: PackageManager): Program {
  const read = optionReader(row.options ?? '', { stopAtOperand: true });
  const [verbs, groups, queries] = [nameSet(row.verbs ?? ''), nameSet(row.groups ?? ''), nameSet(row.queries ?? '')];

  function inspect(invocation: Invocation, report: Report): void {
    const { args } = invocation;
    let options = read(args);
    let cwd = options.value('chdir');
    if (verbs.size > 0) {
      if (groups.has(options.operands[0]?.text ?? '')) options = read(options.operands.slice(1));
      const [verb, ...rest] = options.operands;
      if (verb?.text === 'unpublish' && !args.some(({ text }) => /^--(?:dry-run|help)$/.test(text))) {
        const reason = 'Removes a published package, which breaks whatever installs it.';
        report.danger('infrastructure.storage-delete', reason, [verb]);
      }
      // A package's script is mostly named after the program that it hands its arguments to.
      const passesOn = verb?.text === 'run' && rest.length > 1 && SCRIPT_PROGRAMS.has(rest[0]?.text ?? '');
      if (verb && (passesOn || verbs.has(verb.text))) options = read(rest);
      else if (!row.implicit || !verb || PACKAGE_VERBS.has(verb.text)) return fetchesPackages(args, report);
      cwd = options.value('chdir') ?? cwd;
    }
    if (options.has('help')) return;
    const call = options.value('call') ?? (options.has('shell-mode') ? joinWords(options.operands) : undefined);
    if (call) return report.evaluates('bash', call, { cwd });
    const operands = options.operands.slice(row.skip).filter(({ text }, at) => at > 1 || text !== '--');
    const { env, command } = takeVariables(operands);
    const [program, ...rest] = command;
    if (!program) return;
    if (/^https?:\/\//.test(program.text)) {
      report.fetches(program);
      return report.evaluates('bash', unknown(program.text, [invocation]));
    }
    if (options.has('module')) report.runs([PYTHON, literal('-m'), ...command], { cwd, env });
    else if (program.text === '-' || /(?<!manage)\.py$/.test(program.text))
      report.runs([PYTHON, ...command], { cwd, env });
    else report.runs([withoutVersion(program), ...rest], { cwd, env });
  }

  return {
    names,
    inspect,
    readOnly({ args }) {
      const options = read(args);
      const [verb] = options.operands;
      if (!verb) return options.has('version', 'help', 'v', 'V');
      return queries.has(verb.text);
    },
  };
}

const PYTHON = literal('python');
const SCRIPT_PROGRAMS = nameSet('prisma typeorm knex sequelize drizzle-kit mikro-orm cdk serverless rimraf');
/** The package manager's own subcommands, and names that are far likelier a package's script than a program. */
const PACKAGE_VERBS =
  nameSet(`install i add remove rm uninstall update up upgrade run run-script test t start build link unlink publish pack
    why list ls info view outdated audit init create config set cache store prune version help import patch env
    shutdown reboot halt poweroff kill killall format`);

const withoutVersion = (word: Word): Word => withText(word, word.text.replace(/(?<=\w)(?:@|==)[\w.^~*-]+$/, ''));

function fetchesPackages(args: readonly Word[], report: Report): void {
  for (const word of args) {
    const url = /\b[a-z+]{2,16}:\/\/\S+/.exec(word.text)?.[0];
    if (url) report.fetches(withText(word, url));
  }
}

const NODE_QUERIES = 'ls list view info outdated why explain root prefix bin help search';
const UV_OPTIONS = `p|python= w|with= with-requirements= with-editable= from= extra= group= only-group= no-group= package=
  project= directory|chdir= env-file= index= index-url= default-index= cache-dir= config-file= m|module`;

export const packageManagers: readonly Program[] = [
  packageManager('npx pnpx bunx', { options: 'p|package= c|call= w|workspace= prefix= registry= cache=' }),
  packageManager('npm', {
    verbs: 'exec x',
    options: 'package= c|call= w|workspace= C|prefix|chdir= registry=',
    queries: NODE_QUERIES,
  }),
  packageManager('pnpm', {
    verbs: 'exec dlx',
    options: 'F|filter= C|dir|chdir= package= c|shell-mode',
    queries: NODE_QUERIES,
    implicit: true,
  }),
  packageManager('yarn', {
    verbs: 'exec dlx',
    options: 'cwd|chdir= p|package=',
    queries: NODE_QUERIES,
    implicit: true,
  }),
  packageManager('corepack shx', {}),
  packageManager('uv', { verbs: 'run', groups: 'tool', options: UV_OPTIONS }),
  packageManager('uvx', { options: UV_OPTIONS }),
  packageManager('poetry pipenv pdm hatch rye pixi pipx devbox', {
    verbs: 'run',
    options: 'C|directory|chdir= P|project= e|env|environment= spec= python=',
    queries: 'show graph list check',
  }),
  packageManager('conda mamba micromamba', {
    verbs: 'run',
    options: 'n|name= p|prefix= cwd|chdir=',
    queries: 'list info search',
  }),
  packageManager('bundle bundler', { verbs: 'exec e', options: 'gemfile=', queries: 'list show info outdated' }),
  packageManager('rbenv pyenv nodenv asdf opam cabal stack composer carton', {
    verbs: 'exec',
    queries: 'versions which',
  }),
  packageManager('volta fnm', { verbs: 'run exec', options: 'node= npm= yarn= using=' }),
  packageManager('direnv rustup nvm', { verbs: 'exec run', skip: 1 }),
  packageManager('dotenv dotenvx', { options: 'e= f= v= c=' }),
  afterMarker('mise rtx', '--'),
  afterMarker('nix', '-c --command'),
];
