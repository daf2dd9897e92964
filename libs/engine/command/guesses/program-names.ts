/** What an unknown program's own name tells. */
import type { Invocation, Word } from '../invocation.js';
import { nameSet } from '../name-lists.js';
import { isSuggestion, nounOf, readPhrase, termsOf, type Setting, type Suggestion } from './phrase.js';

/** Their arguments are tests, files, packages or text to work on. */
const TAKE_DATA =
  nameSet(`pytest py.test unittest nose2 jest vitest mocha ava karma playwright cypress rspec phpunit behave bats ctest
  coverage tsc eslint ruff black isort flake8 pylint mypy pyright autoflake rubocop gcc g++ cc clang clang++ rustc javac ld
  strip objcopy esbuild webpack rollup vite terser convert magick mogrify ffmpeg ffprobe sox exiftool pandoc gs qpdf mlr
  pip pip3 pydoc godoc ri dict trans mount configure meson zenity kdialog dialog whiptail`);
const TAKES_DATA =
  /^(?:search|find)|pdf|jpe?g|png|gif|svg|mp[34]|mkv|csv|json|xml|yaml|html|lint|fmt$|grep|spell|font|(?<!la|at)test/;

/** Their operands after a verb are packages, whatever those are called. */
const INSTALLERS = nameSet('cargo go gem cpan cpanm luarocks vcpkg conan nuget pod pub dart flutter');

/** The engine knows only some of their subcommands: a project adds its own to a framework, and a provider has hundreds. */
const PARTLY_KNOWN = nameSet(`manage.py django-admin django-admin.py rails hanami artisan ace console flask wp drush
  doctl heroku fly flyctl netlify railway wrangler firebase hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo
  yc cf eb amplify pscale neonctl turso databricks render koyeb modal rabbitmqctl rabbitmqadmin etcdctl influx ceph gluster`);

const SCRIPT_FILE = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd)$/;
const INSTALLED = /^(?:[^/\\]+|[/~].*\/s?bin\/[^/]+)$/;
const CMDLET = /^[A-Z][a-z]+-[A-Z]\w+$/;
const TOOL_ENDING = /-?(?:ctl|cli|adm|admin|mgr|manager|tools?|utils?|client|cmd)$/;
const KEEPS_SECRETS = /(?<!com|by)pass(?!eng)|vault|secret|keyring|keychain/;
const DATABASE_SCRIPT = /(?:^|[/._-])(?:db|database|seeds?|seeder|migrate)(?:[._-][^/]*)?$/;
const ADMIN_ENDING = /(?:ctl|adm|admin)$/;

export const takesData = (program: string): boolean => TAKE_DATA.has(program) || TAKES_DATA.test(program);
export const isPartlyKnown = (program: string): boolean => PARTLY_KNOWN.has(program);
export const installsPackages = (program: string): boolean => INSTALLERS.has(program);

/** A script is judged by its content, and running one is everyday work whatever it is called. */
export const isScript = ({ program, name, parent }: Invocation): boolean =>
  SCRIPT_FILE.test(program) || !INSTALLED.test(name.text) || /^(?:python|pypy)/.test(parent?.program ?? '');

/** `backup-cli remove x` removes a backup, and `acmectl stop x` is an administrator's command. */
export function settingOf(program: string): Setting {
  const topic = KEEPS_SECRETS.test(program) ? 'secret' : termsOf(program.replace(TOOL_ENDING, '')).findLast(nounOf);
  return { topic, strengthened: ADMIN_ENDING.test(program) };
}

/** `seed.ts --reset` resets a database. Other nouns in a script's name say too little about its arguments. */
export const settingOfScript = (script: Word | undefined): Setting =>
  DATABASE_SCRIPT.test(script?.text ?? '') ? { topic: 'database' } : {};

export function readProgramName({ program, name, shell }: Invocation, strengthened: boolean): Suggestion | undefined {
  const isCmdlet = CMDLET.test(name.text);
  const terms = termsOf(isCmdlet ? name.text : program);
  // Remove is the only verb that PowerShell has for deleting.
  const deletes = terms[0] === 'remove' && (isCmdlet || shell === 'powershell');
  const reading = readPhrase([terms], { strengthened: strengthened || deletes });
  return isSuggestion(reading) ? reading : undefined;
}
