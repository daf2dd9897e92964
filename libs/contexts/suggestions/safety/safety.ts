/** Whether an entry may be suggested. Only what is known to be harmless is: an effect that cannot be known counts as harm. */
import { changesOf, checkAllowlistEntry, clearsDestructive, type Change } from '#engine';
import { isHarmlessOperation, isServiceOperation, onlyCarries } from './operations.js';

/** The one wildcard that is suggested. A `*` would run on into other names, and over further words. */
export const anyDigit = '[0-9]';

/** How `exactEntry` spells a command's own wildcard. */
const LITERAL = /\[([*?[])\]/g;
const WILDCARD = /[*?[]/;
/** Even a program that only reads can be told to write what it finds over a file. */
const OUTPUT_OPTION = / --(?:(?:out|output|log)-?(?:dir|file)|\w+-output)/;
const RESTART = /^service\.(?:\w+-)?restart$/;

/** A unit, a test file or a URL does what its author likes, so a name that announces harm is believed. */
const HARMFUL_NAME =
  /(?<![a-z])(?:clean|clear|deactivate|delete|destroy|disable|drop|emergency|erase|flush|halt|hibernate|kill|logrotate|nologin|overwrite|poweroff|prune|purge|reboot|remove|rescue|reset|restore|revoke|rm\b|rotate|shutdown|stop|suspend|truncate|wipe)|\.target$/i;

const announcesHarm = (word: string) => HARMFUL_NAME.test(word.replace(/(?<=[a-z])(?=[A-Z])/g, '-'));

function isHarmless({ words, isSpelledOut, startedBy, startsOthers, rules }: Change): boolean {
  if (!isSpelledOut || !rules.every((rule) => RESTART.test(rule))) return false;
  if (startsOthers && onlyCarries(words)) return true;
  // The engine cannot tell whether `yarn lint` runs a task or a program, so it reports a program too.
  const isTask = (startedBy === 'yarn' || startedBy === 'pnpm') && isHarmlessOperation([startedBy, ...words]);
  return (isTask || isHarmlessOperation(words)) && !words.some(announcesHarm);
}

export function isSafe(pattern: string): boolean {
  const sample = pattern.replaceAll(anyDigit, '0');
  if (WILDCARD.test(sample.replace(LITERAL, '')) || OUTPUT_OPTION.test(pattern)) return false;
  if (sample !== pattern && !isServiceOperation(pattern.split(' '))) return false;
  return (
    changesOf(sample.replace(LITERAL, '$1')).every(isHarmless) &&
    !checkAllowlistEntry(pattern) &&
    !clearsDestructive(pattern)
  );
}

export const whyUnsafe = (pattern: string): string =>
  `"${pattern}" is not suggested any more: it may delete, overwrite, truncate or disable something, or reach past what was approved. Nothing was applied; list the suggestions again.`;
