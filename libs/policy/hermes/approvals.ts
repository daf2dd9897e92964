/** Carries over Hermes' approval mode, its unattended modes and its deny globs. */
import { quote, wholeDocument } from '../problem.js';
import type { Draft } from './draft.js';
import { booleanOf, CONFIG, isOn, itemsOf, textOf, type HermesSource, type Key } from './source.js';

export function importApprovals(hermes: HermesSource, draft: Draft): void {
  importMode(hermes, draft);
  const timeout = hermes.take('approvals.timeout');
  if (timeout && /^\d+(\.\d+)?$/.test(textOf(timeout)))
    draft.set('approvals.timeout', parseInt(textOf(timeout)), timeout);
  else if (timeout) draft.note('ignored', timeout, 'not a number, so Hermes waited 300 seconds, as Gatehouse will');
  importUnattendedModes(hermes, draft);
  importDenyGlobs(hermes, draft);
}

function importMode(hermes: HermesSource, draft: Draft): void {
  const key = hermes.take('approvals.mode');
  const yolo = hermes.variables.get('HERMES_YOLO_MODE');
  if (yolo && isOn(yolo.value)) {
    draft.set('approvals.mode', 'off', yolo);
    if (key) draft.note('ignored', key, 'HERMES_YOLO_MODE switched approvals off, whatever this said');
    return;
  }
  if (!key) {
    const place = { ...wholeDocument, path: 'approvals.mode', file: CONFIG };
    return draft.note(
      'differs',
      place,
      "not set: Hermes' default is smart, and here it is manual, so a person decides",
    );
  }
  const truth = booleanOf(key);
  const written = truth === undefined ? textOf(key).toLowerCase() : truth ? 'manual' : 'off';
  const mode = ['manual', 'smart', 'off'].includes(written) ? written : 'manual';
  draft.set('approvals.mode', mode, key);
  if (mode !== written) draft.note('ignored', key, `${quote(written)} is not a mode, so Hermes used manual`);
  if (mode === 'smart')
    draft.note('differs', key, 'smart can be published only on a server that has a model configured');
  if (mode === 'off')
    draft.note('differs', key, 'a write to an instruction file or a command that cannot be parsed still asks');
}

/** A bare `yes` is a boolean and denies; a quoted "yes" is text and approves. */
const approves = (key: Key): boolean => booleanOf(key) === undefined && /^(approve|off|allow|yes)$/i.test(textOf(key));

function importUnattendedModes(hermes: HermesSource, draft: Draft): void {
  const keys = ['cron_mode', 'unattended_mode', 'single_query_mode'].flatMap(
    (name) => hermes.take(`approvals.${name}`) ?? [],
  );
  for (const key of keys) {
    if (approves(key) || textOf(key).toLowerCase() === 'deny') continue;
    draft.note('ignored', key, `Hermes did not read ${quote(textOf(key))} as approve, and denied`);
  }
  const strictest = keys.find((key) => !approves(key)) ?? keys[0];
  if (!strictest) return;
  draft.set('approvals.unattended_mode', approves(strictest) ? 'approve' : 'deny', strictest);
  for (const key of keys.filter(approves)) {
    const difference = approves(strictest)
      ? 'approve counts only for a key that an admin has marked unattended'
      : `one setting covers every unattended run here, and ${strictest.path} denies`;
    draft.note('differs', key, difference);
  }
}

function importDenyGlobs(hermes: HermesSource, draft: Draft): void {
  const deny = hermes.take('approvals.deny');
  if (!deny) return;
  const isList = deny.node.kind === 'list';
  if (!isList) draft.note('ignored', deny, 'not a list, as Hermes needs it to be');
  for (const item of isList ? itemsOf(deny) : [deny]) {
    const text = textOf(item);
    const isNumber = item.node.kind === 'scalar' && item.node.bare && /^([\d.]+|~|null)$/.test(text);
    if (text === '' || isNumber || booleanOf(item) !== undefined) {
      if (isList) draft.note('ignored', item, 'blank or not text, so Hermes dropped it; it is left out here too');
      continue;
    }
    // A wider deny rule is the safe way to lose a secret or a variable.
    const expanded = draft.expand(text, item, '*') ?? text;
    const glob = draft.withoutSecrets(expanded, '*');
    if (glob !== expanded && !expanded.includes('=*')) draft.note('differs', item, 'it held a secret, which became *');
    draft.add('approvals.deny', glob, item);
  }
  draft.note(
    'differs',
    deny,
    'deny globs also match inside command lists, wrappers and scripts, and in container backends',
  );
}
