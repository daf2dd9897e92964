/** Recognises SQL that is given as the whole command, with no client around it. */
import { tokenise } from './tokens.js';

/** The verbs that a shell would take for programs. */
export const statementPrograms: readonly string[] = ['drop', 'delete', 'update', 'alter'];

const firstWord =
  /^\s*(?:--|\/\*|(?:select|insert|update|delete|drop|truncate|alter|create|with|begin|start|use|grant|revoke|explain|merge|replace|do|set|exec|if|copy|call|rename|declare|refresh|lock|show|pragma|vacuum)[\s;])/i;

/** How statements open, as their first keys; `n` stands for a token that is no keyword. */
const opening = new RegExp(
  '^(?:' +
    [
      'SELECT ',
      '(?:INSERT|MERGE|REPLACE) (?:\\w+ ){0,2}INTO ',
      'UPDATE (?:\\S+ ){1,12}SET ',
      'DELETE (?:\\S+ ){0,4}FROM ',
      '(?:DROP|ALTER|CREATE|GRANT|REVOKE|EXPLAIN|USE|LOCK|SHOW|PRAGMA) \\w',
      'TRUNCATE (?:\\w+ (?:[.,] \\w+ )*)(?:$|\\w)',
      'WITH (?:\\S+ ){1,3}AS ',
      '(?:BEGIN|START|COMMIT|ROLLBACK|END|VACUUM|ANALYZE) ',
      'SET \\w+ (?:\\w+ )?(?:=|TO) ',
      'DO n $',
      'CALL (?:\\w+ \\. )?\\w+ n $',
      'COPY (?:\\S+ ){1,4}(?:TO|FROM) ',
      '(?:RENAME TABLE|REFRESH MATERIALIZED|DECLARE @\\w+) ',
      'IF (?:OBJECT_ID|EXISTS) ',
    ].join('|') +
    ')',
);

export function bareSql(text: string): boolean {
  if (!firstWord.test(text)) return false;
  const { statements } = tokenise(text, 'standard');
  // `truncate -s 0 log` and `truncate log --size 0` are the Unix program; the latter's option reads as a comment.
  if (statements.length === 0 || /^\s*truncate\s[^;\n]*(?<=\s)--?[a-z]/i.test(text)) return false;
  return statements.every(({ tokens }) => {
    const keys = tokens.slice(0, 16).map(({ key }) => `${key || 'n'} `);
    return opening.test(keys.join(''));
  });
}
