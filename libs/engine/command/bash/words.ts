/** Expands a word as bash would, as far as the command alone tells. */
import type { HereDoc, ParsedScript, Word as WordNode, WordPart } from 'unbash';
import { SKIMMED_SIZE } from '../budget.js';
import { joinWords, literal, unknown, type Word } from '../invocation.js';
import { constantOf, readArithmetic } from './arithmetic.js';
import { expandBraces, type Atom } from './braces.js';
import { Fields, hasGlob } from './fields.js';
import { expandParameter, expandVariable } from './parameters.js';
import { substitute } from './scripts.js';
import type { ShellProcess } from './shell-process.js';

/** `split` is an unquoted argument; `whole` an assignment's value; `quoted` the inside of double quotes. */
type Mode = 'split' | 'whole' | 'quoted';

const PLAIN = /^[^\\~*?[]*$/;
const EMPTY = literal('');

const abridged = (values: readonly Word[]): readonly Word[] =>
  values.length > SKIMMED_SIZE || joinWords(values).text.length > SKIMMED_SIZE ? [unknown('$…')] : values;

/** The arguments that a word becomes. */
export function expandFields(node: WordNode, shell: ShellProcess): Word[] {
  const { parts, text } = node;
  if (!parts && PLAIN.test(text)) return [literal(text)];
  const fields = new Fields();
  let spellings: readonly (readonly Atom[])[] = [parts ?? [text]];
  if (parts?.some((part) => part.type === 'BraceExpansion')) {
    // Past a limit the word stays as it is written, and the rest of its command is still judged.
    const { analyser, script } = shell;
    analyser.attempt(script.lineAt(node.pos), () => (spellings = expandBraces(parts, analyser.budget)));
  }
  for (const atoms of spellings) {
    add(atoms, fields, 'split', shell);
    fields.end();
  }
  return fields.finish();
}

/** The one value of a word that is not split. */
export function expandValue({ parts, text }: WordNode, shell: ShellProcess): Word {
  return !parts && PLAIN.test(text) ? literal(text) : whole(parts ?? [text], 'whole', shell);
}

export function expandHeredoc({ body, delimiter, operator }: HereDoc, shell: ShellProcess): Word {
  const { parts, text } = body;
  const plain = delimiter?.quoted ? text : parts ? '' : text.replace(/\\([$`\\])|\\\n/g, '$1');
  const word = parts ? whole(parts, 'quoted', shell) : literal(plain);
  const line = shell.script.lineAt(body.pos);
  return { ...word, text: operator === '<<-' ? word.text.replace(/^\t+/gm, '') : word.text, line };
}

function whole(atoms: readonly Atom[], mode: Mode, shell: ShellProcess): Word {
  const fields = new Fields();
  add(atoms, fields, mode, shell);
  const words = fields.finish();
  return words.length === 0 ? EMPTY : joinWords(words);
}

function add(atoms: readonly Atom[], fields: Fields, mode: Mode, shell: ShellProcess): void {
  atoms.forEach((atom, index) => {
    if (typeof atom === 'string') addBare(atom, fields, mode, index === 0, shell);
    else if (atom.type !== 'Literal') addPart(atom, fields, mode, shell);
    else if (mode === 'quoted') addQuoted(atom.value, fields, shell);
    else addBare(atom.text, fields, mode, index === 0, shell);
  });
}

function addBare(spelling: string, fields: Fields, mode: Mode, first: boolean, shell: ShellProcess): void {
  const [tilde] = (first && /^~(?:\+|root)?(?=\/|$)/.exec(spelling)) || [''];
  if (tilde === '~root') fields.write('/root');
  else if (tilde) fields.insert(expandVariable(tilde === '~' ? 'HOME' : 'PWD', shell.state)[0] ?? EMPTY);
  const rest = spelling.slice(tilde.length);
  if (!rest.includes('\\')) return fields.write(rest, mode === 'split' && hasGlob(rest));
  const glob = mode === 'split' && hasGlob(rest.replace(/\\./gs, ''));
  fields.write(rest.replace(/\\\n|\\(.)/gs, '$1'), glob, rest.startsWith('\\~') && shell.isOutermost);
}

/** In a text that an outer shell has expanded, a quoted `~` may be what its `$HOME` became. */
function addQuoted(text: string, fields: Fields, shell: ShellProcess): void {
  fields.write(text, false, text[0] === '~' && shell.isOutermost);
}

function addPart(part: Exclude<WordPart, { type: 'Literal' }>, fields: Fields, mode: Mode, shell: ShellProcess): void {
  switch (part.type) {
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return addQuoted(part.value, fields, shell);
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) fields.write('');
      return add(part.parts, fields, 'quoted', shell);
    case 'Glob':
      if (part.kind !== 'bracket') return fields.write(part.text, mode === 'split');
      return fields.write(`[${whole(part.parts, 'whole', shell).text}]`, mode === 'split');
    case 'ExtendedGlob':
      if (part.parts) whole(part.parts, 'whole', shell);
      return fields.write(part.text, mode === 'split');
    case 'BraceExpansion':
      return add(part.parts ? ['{', ...part.parts, '}'] : [part.text], fields, 'whole', shell);
    case 'SimpleExpansion':
      return addValues(expandVariable(part.text.slice(1), shell.state), fields, mode, shell);
    case 'ParameterExpansion': {
      const values = shell.analyser.nested(() => expandParameter(part, shell, expandValue));
      return addValues(values, fields, mode, shell);
    }
    case 'CommandExpansion':
      return addValues([substitution(part.script, part.text, shell)], fields, mode, shell);
    case 'ArithmeticExpansion': {
      const constant = part.expression && constantOf(part.expression);
      if (constant !== undefined) return addValues([literal(String(constant))], fields, mode, shell);
      if (part.expression) readArithmetic(part.expression, shell, expandValue);
      return fields.insert({ text: part.text, known: false });
    }
    case 'ProcessSubstitution': {
      const { from } = substitute(part.script, shell, part.operator === '>');
      return fields.insert(unknown(part.text, from));
    }
  }
}

function substitution(script: ParsedScript | undefined, spelling: string, shell: ShellProcess): Word {
  const { from, output, exact } = substitute(script, shell);
  if (!output || !exact) return unknown(spelling, from);
  let end = output.text.length;
  while (output.text[end - 1] === '\n') end--;
  return { text: output.text.slice(0, end), known: output.known, glob: output.glob, indirect: true, from };
}

function addValues(values: readonly Word[], fields: Fields, mode: Mode, shell: ShellProcess): void {
  const [ifs] = mode === 'split' ? (shell.state.get('IFS') ?? []) : [];
  const separators = ifs?.known ? ifs.text.slice(0, 64) : ' \t\n';
  const { budget } = shell.analyser;
  (budget.skimming ? abridged(values) : values).forEach((value, index) => {
    budget.spend(value.text.length + 1);
    if (index > 0) fields.end();
    if (mode === 'split') fields.split(value, separators);
    else fields.insert(value);
  });
}
