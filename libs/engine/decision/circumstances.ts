/** What surrounds an invocation and can change what it does: its wrappers, variables, redirects and path. */
import type { Invocation, Redirect, Word } from '../command/invocation.js';
import { isSystemProgram } from '../command/unknown-programs.js';
import { anyOf } from '../command/name-lists.js';

const LOADS_CODE = anyOf(
  `(?:LD|DYLD|_RLD)_.* GCONV_PATH PATH PATHEXT PSMODULEPATH COMSPEC HOME XDG_CONFIG_(?:HOME|DIRS)
  BASH_ENV BASH_FUNC_.* ENV ZDOTDIR SHELL SHELLOPTS BASHOPTS IFS PS4
  NODE_(?:OPTIONS|PATH|REPL_EXTERNAL_MODULE) BUN_OPTIONS NPM_CONFIG_(?:.*SHELL|NODE_OPTIONS|.*CONFIG|GIT|REGISTRY)
  YARN_(?:YARN_PATH|RC_FILENAME)
  PYTHON(?:PATH|HOME|STARTUP|USERBASE|BREAKPOINT|WARNINGS|INSPECT) PYTEST_(?:PLUGINS|ADDOPTS)
  (?:PIP|UV)_(?:.*INDEX.*|FIND_LINKS|CONFIG_FILE|PYTHON)
  PERL5?(?:LIB|OPT|DB) RUBY(?:LIB|OPT) GEM_(?:HOME|PATH) BUNDLE_GEMFILE LUA_(?:INIT|C?PATH).* PHPRC PHP_INI_SCAN_DIR
  R_PROFILE.*
  CLASSPATH _?(?:JDK_)?JAVA_(?:TOOL_)?OPT(?:ION)?S JAVA_HOME (?:MAVEN|GRADLE|SBT)_OPTS DOTNET_STARTUP_HOOKS
  COR(?:ECLR)?_PROFILER.*
  RUSTC RUSTDOC RUST(?:DOC)?FLAGS RUSTUP_(?:HOME|TOOLCHAIN) CARGO
  CARGO_(?:HOME|ALIAS_.*|.*(?:RUNNER|LINKER|RUSTC|RUSTFLAGS)) GO(?:FLAGS|ROOT|ENV|TOOLCHAIN|PROXY)
  CC CXX CPP LD AR AS MAKE MAKEFILES (?:GNU)?MAKEFLAGS CMAKE_TOOLCHAIN_FILE
  GIT_(?:SSH|EXEC_PATH|EXTERNAL_DIFF|CONFIG.*|DIR|TEMPLATE_DIR) KUBECONFIG KUBECTL_EXTERNAL_DIFF HELM_PLUGINS
  DOCKER_CONFIG TF_CLI_.* AWS_CONFIG_FILE
  LESS(?:OPEN|CLOSE) TAR_OPTIONS RSYNC_RSH RIPGREP_CONFIG_PATH OPENSSL_(?:CONF|ENGINES|MODULES) BROWSER VISUAL
  .*(?:PAGER|EDITOR|ASKPASS|_WRAPPER|_LAUNCHER|_PRELOAD|_COMMAND|_PLUGIN_PATH)`,
  'i',
);
const PAGER_OR_EDITOR = /(?:PAGER|EDITOR)$/;
const INERT_PROGRAM = /^(?:|cat|true|:|less)$/;
const NOWHERE = /^(?:\/dev\/(?:null|stdout|stderr|stdin|tty|fd\/[012])|nul|\$null)$/i;

/** Whether setting this variable can make a program run code that its arguments do not show. */
export const loadsCode = (name: string, value: string): boolean =>
  LOADS_CODE.test(name) && !(PAGER_OR_EDITOR.test(name) && INERT_PROGRAM.test(value));

export const codeLoaders = ({ env }: Invocation): [string, Word][] =>
  [...env].filter(([name, value]) => loadsCode(name, value.text));

/** The invocation, then what starts it, outwards. */
export function lineage(invocation: Invocation): Invocation[] {
  const line = [invocation];
  for (let parent = invocation.parent; parent; parent = parent.parent) line.push(parent);
  return line;
}

/** Whether two invocations with the same source text are sure to do the same. */
export function isSameRun(one: Invocation | undefined, other: Invocation | undefined): boolean {
  if (one === other) return true;
  if (!one || !other || one.parent !== other.parent || one.cwd !== other.cwd || one.input || other.input) return false;
  const words = ({ name, args, redirects }: Invocation) => [name, ...args, ...redirects.map(({ target }) => target)];
  const [ours, theirs] = [words(one), words(other)];
  const sameVariables = one.env === other.env || one.env.size + other.env.size === 0;
  return sameVariables && ours.length === theirs.length && ours.every(({ text }, at) => text === theirs[at]?.text);
}

/** It was read from a text with an unknown part, as in `sh -c "rm '$X'"`, so even its quoted words can be anything. */
export const isSpliced = (invocation: Invocation): boolean =>
  lineage(invocation).some(
    ({ name, parent }) => parent?.args.some(({ known }) => !known) && !parent.args.includes(name),
  );

export const isNowhere = (path: string): boolean => NOWHERE.test(path);

/** The redirects to and from files that apply to it, its wrappers' included. */
export const fileRedirects = (invocation: Invocation): Redirect[] =>
  lineage(invocation).flatMap(({ redirects }) => redirects.filter(({ target }) => !isNowhere(target.text)));

/** It does what its words say and no more: the usual program, with no code loaded into it and no file redirected to. */
export const isPlain = (invocation: Invocation): boolean =>
  (isInstalled(invocation) || !invocation.name.known) &&
  codeLoaders(invocation).length === 0 &&
  fileRedirects(invocation).every(({ access }) => access === 'read');

/** `ls` and `/bin/ls` are the program that everyone knows; `./ls` could be anything. */
export const isInstalled = ({ name }: Invocation): boolean =>
  name.known && !name.text.includes('\\') && (name.text === '' || isSystemProgram(name.text));
