/** What is particular to a password in an ODBC connection string: `Uid=sa;Pwd={a;b c};Encrypt=yes`. */
import { secretNamed } from './names.js';
import type { Assignment } from './source-code.js';

/** Inside the braces `}}` stands for `}`. Two opening ones start a template's reference. */
const braced = /^\{(?!\{)((?:[^}"\n]|\}\})+)\}/;
const nextPair = /^(?:\{(?:[^}]|\}\})*\}|[^\s;]*); ?[\w ]+=/;
const folder = /^["']?(?:[/~$`.]|[a-z]:[/\\])/i;

const isPair = ({ before, separator, rest }: Assignment): boolean =>
  separator === '=' && (/\S; ?$/.test(before) || nextPair.test(rest));

/** Anywhere else, `PWD` is the shell's folder. */
export const isOdbcPassword = (assignment: Assignment): boolean =>
  assignment.name === 'PWD' && isPair(assignment) && !folder.test(assignment.rest);

/** What stands between the braces of such a value. */
export const bracedValue = (assignment: Assignment): string | undefined =>
  isPair(assignment) ? braced.exec(assignment.rest)?.[1] : undefined;

/** `{0}` and `{password}` are where a program fills the password in. */
export const isPlaceholder = (value: string): boolean =>
  /^\d$/.test(value) || (/^[a-z_.]+$/i.test(value) && secretNamed(value) !== undefined);
