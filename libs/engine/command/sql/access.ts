/** Finds how one SQL statement would change who may do what. */
import type { Danger } from '../destruction.js';
import { nameSet } from '../name-lists.js';
import type { Statement } from './tokens.js';

const firstWords = nameSet('GRANT REVOKE DENY CREATE ALTER RENAME SET REASSIGN BEGIN IF');
/** A statement that opens a block holds the block's first statement too. */
const START = '(?:^|\\b(?:BEGIN|THEN) )';

/** Patterns for a statement's keywords. `DROP USER` is judged with every other `DROP`. */
const changes: readonly (readonly [RegExp, Danger])[] = [
  [
    new RegExp(`${START}(?:GRANT|REVOKE|DENY|ALTER DEFAULT PRIVILEGES|REASSIGN OWNED) `),
    { rule: 'access.grant', reason: 'Changes who may read or change the database.' },
  ],
  [
    /^ALTER (?:SERVER )?(?:ROLE|GROUP) \S* ADD |^(?:CREATE|ALTER) POLICY .*\bFOR (?:ALL|UPDATE|DELETE) TO (?:ANON|PUBLIC) /,
    { rule: 'access.grant', reason: 'Widens who may read or change the database.' },
  ],
  [
    // `ALTER ROLE app SET search_path` only changes a default.
    new RegExp(
      `${START}(?:(?:CREATE|ALTER|RENAME) (?:USER|ROLE|LOGIN) (?!\\S* (?:RE)?SET (?!PASSWORD))|SET PASSWORD )`,
    ),
    { rule: 'access.account', reason: 'Makes or changes an account of the database.' },
  ],
  [
    /^ALTER TABLE .*\b(?:DISABLE|NO FORCE) ROW LEVEL SECURITY/,
    { rule: 'access.protection-off', reason: "Turns off row-level security, which opens all of a table's rows." },
  ],
];
const MOST_KEYWORDS = 48;

export function accessChange({ tokens }: Statement): Danger | undefined {
  if (!firstWords.has(tokens[0]?.key ?? '')) return undefined;
  const keywords = tokens.slice(0, MOST_KEYWORDS).reduce((text, { key }) => `${text}${key} `, '');
  return changes.find(([pattern]) => pattern.test(keywords))?.[1];
}
