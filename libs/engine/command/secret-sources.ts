/** Programs and files whose output is harmless as a rule, but holds secrets among the rest. */
import type { Invocation } from './invocation.js';
import { anyOf, nameMap, nameSet } from './name-lists.js';

const MOST_WORDS = 16;
const lineOf = ({ args }: Invocation): string =>
  args.slice(0, MOST_WORDS).reduce((line, { text }) => `${line}${text.slice(0, 128)} `, ' ');

/** Each pattern is for the program's arguments, with a space on both sides of each. */
function uses(table: Record<string, RegExp>): (invocation: Invocation) => boolean {
  const patterns = nameMap(table);
  return (invocation) => patterns.get(invocation.program)?.test(lineOf(invocation)) ?? false;
}

/** Whether it prints the variables of a container, a process or a service. */
export const printsVariables = uses({
  'docker podman nerdctl docker-compose podman-compose': / (?:inspect|config|convert|history) /,
  ps: /^ (?:[acjluvwx]*e[acjluvwx]*|-[a-zA-Z]*E[a-zA-Z]*) | e?w*ew* /,
  systemctl: / (?:show|cat|show-environment) /,
  launchctl: /^ (?:print|export|procinfo) /,
  pm2: /^ (?:env|jlist|prettylist) /,
  tmux: / (?:show-environment|showenv) /,
  'kubectl oc': / get (?:cm|configmaps?) .*(?:-o|--output)[ =]?(?:yaml|json)/,
  helm: / get (?:values|manifest|all) /,
  'direnv mise': /^ (?:export|env) /,
  'history fc': /^/,
  reg: /^ query \S*Environment/,
});

/** Whether it puts a vault's, a host's or a file's secrets into the environment of what it runs. */
export const loadsSecrets = uses({
  'doppler infisical railway heroku teller bws phase dotenvx': / run /,
  'chamber aws-vault direnv': / exec /,
  'dotenv env-cmd envchain envdir': /^/,
  sops: / exec-env /,
  'vercel netlify': / (?:env run|dev:exec) /,
  'fly flyctl': / console /,
  'uv node tsx bun deno docker podman docker-compose': / --env(?:-from)?-file/,
});

const PERSONAL_FILE = anyOf(
  String.raw`(?:.*[/\\])?\.(?:(?:bash|zsh|ksh)rc(?:\.local)?|z(?:shenv|profile|login)|(?:bash_)?profile|exports|\w+_history)
  ~/\.(?:z|bash|zsh)\w*\* .*/config\.fish /etc/environment \$PROFILE .*ConsoleHost_history\.txt
  (?:.*/)?(?:\.claude|\.?mcp|claude_desktop_config|mcp_config)\.json ~/\.(?:codex/config\.toml|claude/settings\.json)`,
  'i',
);
const HOME_FOLDER = /^(?:~|\/(?:home|Users)\/[^/]+)(?:\/\.config|\/\.\*)?\/?$/;
const SEARCHES_FILES = nameSet('grep egrep fgrep rg ag select-string findstr');

/** A start-up file, a history or an agent's settings, where people leave their keys; or a search of all of those. */
export const readsPersonalFile = ({ program, args }: Invocation): boolean =>
  args.some(
    ({ text }) =>
      text.length < 256 && (PERSONAL_FILE.test(text) || (SEARCHES_FILES.has(program) && HOME_FOLDER.test(text))),
  );
