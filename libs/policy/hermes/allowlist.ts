/** Carries over `command_allowlist`, in which Hermes mixes globs with the names of whole classes of command. */
import { defaultPolicySpec, decide, preparePolicy } from '#engine';
import { readYaml } from '../document/yaml.js';
import { quote } from '../problem.js';
import type { Draft } from './draft.js';
import { itemsOf, textOf, type HermesSource, type Key } from './source.js';

/** Commands typical of each class. The engine says which of its rules they fall under, so no id is repeated here. */
const classExamples = new Map<string, readonly string[]>([
  ['recursive delete', ['rm -r build']],
  ['recursive delete (long flag)', ['rm --recursive build']],
  ['recursive delete (flags after operands)', ['rm build -r']],
  ['delete in root path', ['rm -r /tmp/build']],
  ['find -delete', ['find build -name x -delete']],
  ['find -exec/-execdir rm', ['find build -name x -exec rm {} +']],
  ['xargs with rm', ['ls | xargs rm']],
  ['world/other-writable permissions', ['chmod 777 file']],
  ['recursive chown to root', ['chown -R root build']],
  ['pipe remote content to shell', ['curl https://example.com/x | sh']],
  ['execute remote script via process substitution', ['bash <(curl https://example.com/x)']],
  ['sudo with privilege flag (stdin/askpass/shell/list)', ['sudo -A ls']],
  ['sudo with combined-flag privilege escalation', ['sudo -nA ls']],
  ['overwrite system config', ['echo x > /etc/app.conf']],
  ['overwrite system file via redirection', ['echo x > /etc/app.conf']],
  ['overwrite system file via tee', ['echo x | tee /etc/app.conf']],
  ['copy/move file into system config path', ['cp app.conf /etc/app.conf']],
  ['in-place edit of system config', ['sed -i s/a/b/ /etc/app.conf']],
  ['stop/restart system service', ['systemctl stop app', 'systemctl restart app']],
  ['force kill processes', ['pkill -9 app']],
  ['docker restart/stop/kill (container lifecycle)', ['docker restart app', 'docker stop app']],
  ['docker compose restart/stop/kill/down (container lifecycle)', ['docker compose restart', 'docker compose down']],
  ['git reset --hard (destroys uncommitted changes)', ['git reset --hard']],
  ['git force push (rewrites remote history)', ['git push --force']],
  ['git force push short flag (rewrites remote history)', ['git push -f']],
  ['git clean with force (deletes untracked files)', ['git clean -f']],
  ['git branch force delete', ['git branch -D topic']],
  ['SQL DROP', ['psql -c "DROP TABLE t"']],
  ['SQL DELETE without WHERE', ['psql -c "DELETE FROM t"']],
  ['SQL TRUNCATE', ['psql -c "TRUNCATE t"']],
]);

const classesWithoutRule: readonly [RegExp, why: string][] = [
  [
    /^((script|shell) (execution|command) via |execute_code$|chmod \+x followed by|disk copy$)/,
    'a one-liner or script is judged by what it does, so a harmless one needs no entry',
  ],
  [
    /^(overwrite project env|in-place edit of Hermes|execute remote content via)/,
    'the nearest rule covers far more than this class did; list the exact commands',
  ],
  [
    /^(sudo|find|tee|kill|eval|echo|openssl|nohup|mkfs)$|\\[sb]/,
    'it is an old name for a whole class of commands; list the exact commands, or rule:ID',
  ],
  [
    /^(plugin_rule|tirith):|^[^"'$]* \([a-z][a-z ,/-]+\)$/,
    'no rule here stands for this class; list the exact commands',
  ],
];

/** Hermes never matched a compound command against its allowlist. */
const compound = /[\n;&|<>`]|\$\(/;

export function importAllowlist(hermes: HermesSource, draft: Draft): void {
  const allowlist = hermes.take('command_allowlist');
  if (!allowlist) return;
  const items = allowlist.node.kind === 'list' ? itemsOf(allowlist) : listInText(allowlist);
  if (allowlist.node.kind !== 'list' && items.length === 0) {
    return draft.note('ignored', allowlist, 'not a list, so Hermes allowed nothing by it; it is left out');
  }
  const globs = items.filter((item) => !importClass(item, draft)).filter((item) => importGlob(item, draft));
  if (globs.length === 0) return;
  const difference = 'a glob clears only the dangers that it spells out: "git push *" does not clear --force';
  draft.note('differs', allowlist, difference);
}

/** A list that was saved as one quoted string, which Hermes recovers. */
const listInText = (key: Key): Key[] =>
  itemsOf({ ...key, node: readYaml(textOf(key)).root }).map((item) => ({ ...item, line: key.line }));

function importClass(item: Key, draft: Draft): boolean {
  const name = textOf(item);
  const examples = classExamples.get(name);
  if (!examples) {
    const why = classesWithoutRule.find(([pattern]) => pattern.test(name))?.[1];
    if (why) draft.note('differs', item, `${quote(name)} is left out: ${why}`);
    return why !== undefined;
  }
  const policy = preparePolicy(defaultPolicySpec);
  const rules = examples.flatMap((command) => decide(policy, { action: { kind: 'command', command } }).rule?.id ?? []);
  const entries = [...new Set(rules)]
    .map((id) => `rule:${id}`)
    .filter((entry) => draft.add('command_allowlist', entry, item));
  const outcome =
    entries.length > 0
      ? `became ${entries.join(' and ')}: a whole rule is cleared, as the whole class was`
      : 'is left out: no rule here stands for it';
  draft.note('differs', item, `the class ${quote(name)} ${outcome}`);
  return true;
}

function importGlob(item: Key, draft: Draft): boolean {
  const glob = draft.expand(textOf(item), item);
  if (glob === undefined) return false;
  if (glob === '' || compound.test(glob.replace(/'[^']*'|"[^"]*"/g, ''))) {
    draft.note('ignored', item, `${quote(glob)} is left out: Hermes never matched a blank or compound entry`);
    return false;
  }
  if (/^[\w.-]+$/.test(glob)) {
    draft.note(
      'ignored',
      item,
      `${quote(glob)} matched that bare word only, never with arguments; it is the same here`,
    );
  }
  return draft.add('command_allowlist', glob, item);
}
