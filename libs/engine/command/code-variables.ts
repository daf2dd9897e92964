/** Environment variables that make a program run or load other code. */
import { literal, type Word } from './invocation.js';
import { nameSet } from './name-lists.js';
import type { Report } from './program.js';
import { inspectLastingSetting, settingsIn } from './programs/version-control/git-config.js';

const COMMANDS = nameSet(`PAGER MANPAGER GIT_PAGER GH_PAGER AWS_PAGER SYSTEMD_PAGER PSQL_PAGER BAT_PAGER EDITOR VISUAL
  GIT_EDITOR GIT_SEQUENCE_EDITOR KUBE_EDITOR SUDO_EDITOR GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_PROXY_COMMAND
  GIT_ASKPASS SSH_ASKPASS SUDO_ASKPASS RSYNC_RSH LESSOPEN LESSCLOSE PROMPT_COMMAND KUBECTL_EXTERNAL_DIFF`);
const USERS_CHOICES = nameSet('EDITOR VISUAL PAGER');
const OTHER_VARIABLE = /^\$\{?(\w+)(?::?-([\w -]+))?\}?$/;
const LIBRARIES = nameSet('LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV GIT_EXEC_PATH');
const LOADING_OPTIONS = new Map([
  ['NODE_OPTIONS', /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)[= ]["']?(?:[./~$]|data:|https?:)/],
  ['RUBYOPT', /-r ?[./~$]/],
  ['PERL5OPT', /-[Mmd]\S*[;(]/],
  ['JAVA_TOOL_OPTIONS', /-(?:javaagent|agentpath):/],
  ['_JAVA_OPTIONS', /-(?:javaagent|agentpath):/],
]);
const SYSTEM_LIBRARY = /^(?:\/usr)?\/lib(?:64)?\/(?:[\w-]+\/)*lib[\w.+-]+$|^lib[\w.+-]+$/;

export function inspectVariable(name: string, value: Word, env: ReadonlyMap<string, Word>, report: Report): void {
  if (value.text === '') return;
  for (const [key, setting] of settingsIn(name, env)) inspectLastingSetting(key, setting, report);
  if (COMMANDS.has(name)) {
    const [, other = '', fallback] = (!value.known && !value.from?.length && OTHER_VARIABLE.exec(value.text)) || [];
    // `VISUAL=$EDITOR` names a program that the user has chosen already.
    if (!USERS_CHOICES.has(other)) report.runsHelper({ ...value, text: value.text.replace(/^\|+-?/, '') }, [value]);
    else if (fallback) report.runsHelper(literal(fallback), [value]);
  } else if (name === 'PS4' && /\$\(|`/.test(value.text)) {
    // `set -x` expands it before every command, as a heredoc is expanded.
    report.evaluates('bash', literal(`: <<END_OF_PROMPT\n${value.text}\nEND_OF_PROMPT`));
  } else if (LIBRARIES.has(name) ? !SYSTEM_LIBRARY.test(value.text) : LOADING_OPTIONS.get(name)?.test(value.text)) {
    report.danger('opaque.loads-code', `${name} makes the program load ${value.text}, whose code is unknown.`, [value]);
  }
}
