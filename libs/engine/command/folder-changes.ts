/** The programs that make folders, move or link things into one, or switch its branch. */
import type { Activity } from '#contract';
import type { Effect } from './effect.js';
import type { Invocation, Word } from './invocation.js';
import { nameMap, nameSet } from './name-lists.js';
import { optionReader } from './options.js';
import { pathOf } from './paths.js';

type Changes = (invocation: Invocation, effects: readonly Effect[]) => Activity[];

const MOST_PARENTS = 8;
const NEVER_MAKES = /^(?:-h|--help|--version|--dry-run|-whatif)$/i;

/** What people write in place of `mktemp`. */
const UNIQUE_TEMPORARY = /^(?:\/tmp|\$TMPDIR)\/[\w.-]+(?:\$\$|\$RANDOM|\$\((?:date [+%\w-]+|uuidgen)\))$/;

const readOptions = optionReader('m|mode= p|parents', { abbreviations: true });
const operandsOf = ({ args }: Invocation): Word[] => args.filter(({ text }) => !/^-|^\/[a-z]$/i.test(text));

/** `mkdir -p a/b` does not say whether `a` was there. */
function made(word: Word | undefined, invocation: Invocation, kind: Activity['kind'] = 'makes'): Activity[] {
  if (word && !word.known && UNIQUE_TEMPORARY.test(word.text)) return [{ kind: 'makes_temporary', path: word.text }];
  if (!word?.known || word.glob) return [];
  const names = word.text.replaceAll('\\', '/').split('/');
  const parents = names.slice(0, Math.min(names.length - 1, MOST_PARENTS)).map((_, at) => names.slice(0, at + 1));
  return [
    ...parents.map((parent): Activity => ({
      kind: 'may_make',
      path: pathOf({ ...word, text: parent.join('/') || '/' }, invocation),
    })),
    { kind, path: pathOf(word, invocation) },
  ];
}

const mkdir: Changes = (invocation) => readOptions(invocation.args).operands.flatMap((word) => made(word, invocation));

/** For `VERB NAME [FOLDER]`. A folder that is given apart may have been there. */
const scaffolds =
  (verbs: ReadonlySet<string>): Changes =>
  (invocation) => {
    const [verb, name, folder] = operandsOf(invocation);
    if (!verbs.has(verb?.text ?? '')) return [];
    return folder ? made(folder, invocation, 'may_make') : made(name, invocation);
  };

const makesLast: Changes = (invocation) => made(operandsOf(invocation).at(-1), invocation);

const python: Changes = (invocation) => {
  const [option, module, folder] = invocation.args;
  return option?.text === '-m' && module?.text === 'venv' && folder ? makesLast(invocation, []) : [];
};

const PLAIN_MKTEMP =
  /^mktemp(?: -[dq]+| --directory| -t [\w.-]+| -p \/[\w./-]+| --(?:tmpdir|suffix)=?[\w./-]*| "?[\w./${}:-]*XXX"?X*"?)*(?: 2> ?\/dev\/null)?$/;

/** A word that holds its output keeps the spelling of the substitution. */
const mktemp: Changes = ({ text }) =>
  PLAIN_MKTEMP.test(text) ? [`$(${text})`, `\`${text}\``].map((path) => ({ kind: 'makes_temporary', path })) : [];

const carries =
  (kind: 'brings' | 'links'): Changes =>
  (_invocation, effects) => {
    let from: string | undefined;
    return effects.flatMap((effect) => {
      if (effect.kind === 'delete') from = effect.path;
      return effect.kind === 'write' ? { kind, path: effect.path, from } : [];
    });
  };

/** Either operand may be the one that leads elsewhere. */
const attaches: Changes = (invocation) =>
  operandsOf(invocation).map((word) => ({ kind: 'links', path: pathOf(word, invocation) }));

const cp: Changes = (invocation, effects) => {
  const has = (pattern: RegExp) => invocation.args.some(({ text }) => pattern.test(text));
  if (has(/^(?:-[a-zA-Z]*s|--sym)/)) return carries('links')(invocation, effects);
  const [, target, more] = operandsOf(invocation);
  const copiesFolder = has(/^(?:-[a-zA-Z]*[rRa]|--(?:recursive|archive))/) && !more && !target?.text.endsWith('/');
  return copiesFolder ? made(target, invocation, 'may_make') : [];
};

const rsync: Changes = (invocation, effects) =>
  invocation.args.some(({ text }) => text === '--remove-source-files') ? carries('brings')(invocation, effects) : [];

const newItem: Changes = (invocation, effects) => {
  const words = invocation.args.map(({ text }) => text).join(' ');
  if (/\b(?:symboliclink|junction|hardlink)\b/i.test(words)) return attaches(invocation, effects);
  if (!/^(?:mkdir|md)$/i.test(invocation.name.text) && !/-(?:it\w*|type) dir/i.test(words)) return [];
  const [path, name] = operandsOf(invocation).filter(({ text }) => !/^dir(?:ectory)?$/i.test(text));
  return name ? [] : made(path, invocation);
};

const checksOut: Changes = ({ args, cwd = '.' }) =>
  args[1]?.text === 'checkout' ? [{ kind: 'switches', path: cwd }] : [];

const programs = nameMap<Changes>({
  'mkdir md': mkdir,
  mktemp,
  'python python3': python,
  virtualenv: makesLast,
  'django-admin django-admin.py manage.py': scaffolds(nameSet('startproject startapp')),
  'cargo poetry rails mix ng': scaffolds(nameSet('new')),
  'mv gmv move ren rename move-item rename-item': carries('brings'),
  'ln gln': carries('links'),
  'mount mklink bindfs sshfs': attaches,
  'cp gcp': cp,
  rsync,
  'new-item': newItem,
  'gh glab': checksOut,
});

/** `effects` holds the invocation's own from `first` on. */
export function folderChanges(invocation: Invocation, effects: readonly Effect[], first: number): Activity[] {
  const changes = programs.get(invocation.program);
  if (!changes || invocation.args.some(({ text }) => NEVER_MAKES.test(text))) return [];
  return changes(invocation, effects.slice(first));
}
