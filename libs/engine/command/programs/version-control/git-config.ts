/** Git's settings, some of which name a program to run or switch a safeguard off. */
import { shellQuote } from '../../../shell-quote.js';
import { literal, withText, type Word } from '../../invocation.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { splitSetting } from '../common.js';
import type { Subcommand } from '../define.js';

const NAMES_PROGRAM = new RegExp(
  `^(?:${[
    'core\\.(?:pager|editor|sshcommand|askpass|gitproxy|fsmonitor|alternaterefscommand)',
    'pager\\..+|sequence\\.editor|interactive\\.difffilter|gpg\\.(?:.+\\.)?program|web\\.browser',
    'diff\\.external|diff\\..+\\.(?:command|textconv)|merge\\..+\\.driver|filter\\..+\\.(?:clean|smudge|process)',
    '(?:difftool|mergetool|browser|man)\\..+\\.(?:cmd|path)|remote\\..+\\.(?:uploadpack|receivepack)',
    'uploadpack\\.packobjectshook|sendemail\\.(?:sendmailcmd|tocmd|cccmd)|trailer\\..+\\.(?:cmd|command)|tar\\..+\\.command',
  ].join('|')})$`,
);
/** These run a shell command only when the value starts with `!`, or is a path. */
const MAY_NAME_PROGRAM = /^(?:credential\.(?:.+\.)?helper|submodule\..+\.update)$/;
const CODE_HOST_HELPER = /^!(?:\/usr(?:\/local)?\/bin\/)?(?:gh|glab) auth git-credential$/;
const CHOOSES_HOOKS = /^(?:core\.hookspath|init\.templatedir|hook\..+\.command)$/;
const SWITCH = /^(?:|true|false|yes|no|on|off|0|1)$/i;
const READS = ['get', 'get-all', 'get-regexp', 'get-urlmatch', 'get-color', 'get-colorbool', 'list'];

const PARAMETER = /'([^'=]+)(?:'='|=)((?:[^']|'\\[!']')*)'/g;

/** Its key is in lower case. */
type Setting = [key: string, value: Word];

/** The settings that one variable of the environment gives, or helps to give. */
export function settingsIn(variable: string, env: ReadonlyMap<string, Word>): Setting[] {
  const word = variable.startsWith('GIT_CONFIG_') ? env.get(variable) : undefined;
  if (!word) return [];
  if (variable === 'GIT_CONFIG_PARAMETERS') {
    return [...word.text.matchAll(PARAMETER)].map(([, key = '', value = '']) => [
      key.toLowerCase(),
      withText(word, value.replace(/'\\([!'])'/g, '$1')),
    ]);
  }
  const index = /_(?:KEY|VALUE)_(\d+)$/.exec(variable)?.[1];
  const [key, value] = [env.get(`GIT_CONFIG_KEY_${index}`), env.get(`GIT_CONFIG_VALUE_${index}`)];
  return key && value ? [[key.text.toLowerCase(), value]] : [];
}

/** Those of the environment, then those of the options, which win. */
export function allSettings(call: Call): Setting[] {
  const { env } = call.invocation;
  return [...[...env.keys()].flatMap((variable) => settingsIn(variable, env)), ...settingsOf(call)];
}

/** The settings given with `-c` and `--config-env`. */
export function settingsOf(call: Call): Setting[] {
  return call.every('config', 'config-env').flatMap(({ name, value: word }): Setting[] => {
    if (!word) return [];
    const [key, value] = splitSetting(word);
    const fromVariable = () => call.invocation.env.get(value.text) ?? { text: `$${value.text}`, known: false };
    return [[key.toLowerCase(), name === 'config' ? value : fromVariable()]];
  });
}

export function inspectSetting(key: string, value: Word, report: Report): void {
  if (CHOOSES_HOOKS.test(key)) {
    report.danger('instructions.git-hooks', `Changes ${key}, which decides the hooks that git runs or skips.`, [value]);
  } else if (NAMES_PROGRAM.test(key) && !SWITCH.test(value.text)) {
    report.runsHelper(value);
  } else if (MAY_NAME_PROGRAM.test(key) && !CODE_HOST_HELPER.test(value.text) && /^[!/.~$]/.test(value.text)) {
    report.runsHelper(withText(value, value.text.replace(/^!/, '')));
  }
}

/** A setting that outlives this use of git, so that an alias counts although it is not called here. */
export function inspectLastingSetting(key: string, value: Word, report: Report): void {
  if (!key.startsWith('alias.') || !value.text.startsWith('!')) return inspectSetting(key, value, report);
  report.evaluates('bash', withText(value, value.text.slice(1)));
}

/** `git -c alias.x='reset --hard' x` runs what the alias stands for. */
export function expandAlias(call: Call, report: Report): void {
  const [name, ...args] = call.operands;
  const value = name && allSettings(call).findLast(([key]) => key === `alias.${name.text.toLowerCase()}`)?.[1];
  if (!value) return;
  const quoted = args.map(({ text }) => shellQuote(text, 'literal'));
  const command = value.text.startsWith('!') ? value.text.slice(1) : `git ${value.text}`;
  report.evaluates('bash', withText(value, [command, ...quoted].join(' ')));
}

function changed(call: Call): readonly Word[] | undefined {
  const [first, ...rest] = call.operands;
  if (call.flag(...READS) || first?.text === 'get' || first?.text === 'list') return undefined;
  if (first && /^(?:set|unset|edit|rename-section|remove-section)$/.test(first.text)) return rest;
  const writes = rest.length > 0 || call.flag('unset', 'unset-all', 'edit', 'remove-section');
  return writes ? call.operands : undefined;
}

export const gitConfig: Subcommand = {
  options: `f|file= blob= t|type= default= comment= value= url= l|list e|edit get get-all get-regexp get-urlmatch
    unset unset-all add replace-all remove-section rename-section global system local worktree`,
  readOnly: (call) => !changed(call),
  inspect(call, report) {
    const file = call.value('file') ?? (call.flag('system') && literal('/etc/gitconfig'));
    const operands = changed(call);
    if (file && operands) report.writes(file);
    else if (file) report.reads(file);
    const [name, value = literal('')] = operands ?? [];
    if (!name) return;
    inspectLastingSetting(name.text.toLowerCase(), value, report);
  },
};
