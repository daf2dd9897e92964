/** Expands a word as bash would, as far as the command alone tells. */
import type { HereDoc, ParsedScript, Word as WordNode, WordPart } from 'unbash';
import { SKIMMED_SIZE } from '../budget.js';
import { joinWords, literal, unknown, type Word } from '../invocation.js';
import { constantOf, readArithmetic } from './arithmetic.js';
import { expandBraces, type Atom } from './braces.js';
import { Fields, hasGlob } from './fields.js';
import { expandParameter, expandVariable, type Operands } from './parameters.js';
import type { Walker } from './shell-process.js';

/** `split` is an unquoted argument; `whole` an assignment's value; `quoted` the inside of double quotes. */
type Mode = 'split' | 'whole' | 'quoted';

const PLAIN = /^[^\\~*?[]*$/;
const EMPTY = literal('');

const abridged = (values: readonly Word[]): readonly Word[] =>
  values.length > SKIMMED_SIZE || joinWords(values).text.length > SKIMMED_SIZE ? [unknown('$…')] : values;

export class Expander implements Operands {
  constructor(readonly walker: Walker) {}

  /** The arguments that a word becomes. */
  fields(node: WordNode): Word[] {
    const { parts, text } = node;
    if (!parts && PLAIN.test(text)) return [literal(text)];
    const fields = new Fields();
    let spellings: readonly (readonly Atom[])[] = [parts ?? [text]];
    if (parts?.some((part) => part.type === 'BraceExpansion')) {
      // Past a limit the word stays as it is written, and the rest of its command is still judged.
      const { analyser, script } = this.walker;
      analyser.attempt(script.lineAt(node.pos), () => (spellings = expandBraces(parts, analyser.budget)));
    }
    for (const atoms of spellings) {
      this.add(atoms, fields, 'split');
      fields.end();
    }
    return fields.finish();
  }

  /** The one value of a word that is not split. */
  value({ parts, text }: WordNode): Word {
    return !parts && PLAIN.test(text) ? literal(text) : this.whole(parts ?? [text], 'whole');
  }

  heredoc({ body, delimiter, operator }: HereDoc): Word {
    const { parts, text } = body;
    const plain = delimiter?.quoted ? text : parts ? '' : text.replace(/\\([$`\\])|\\\n/g, '$1');
    const word = parts ? this.whole(parts, 'quoted') : literal(plain);
    const line = this.walker.script.lineAt(body.pos);
    return { ...word, text: operator === '<<-' ? word.text.replace(/^\t+/gm, '') : word.text, line };
  }

  private whole(atoms: readonly Atom[], mode: Mode): Word {
    const fields = new Fields();
    this.add(atoms, fields, mode);
    const words = fields.finish();
    return words.length === 0 ? EMPTY : joinWords(words);
  }

  private add(atoms: readonly Atom[], fields: Fields, mode: Mode): void {
    atoms.forEach((atom, index) => {
      if (typeof atom === 'string') this.addBare(atom, fields, mode, index === 0);
      else if (atom.type !== 'Literal') this.addPart(atom, fields, mode);
      else if (mode === 'quoted') this.addQuoted(atom.value, fields);
      else this.addBare(atom.text, fields, mode, index === 0);
    });
  }

  private addBare(spelling: string, fields: Fields, mode: Mode, first: boolean): void {
    const [tilde] = (first && /^~(?:\+|root)?(?=\/|$)/.exec(spelling)) || [''];
    if (tilde === '~root') fields.write('/root');
    else if (tilde) fields.insert(expandVariable(tilde === '~' ? 'HOME' : 'PWD', this.walker.state)[0] ?? EMPTY);
    const rest = spelling.slice(tilde.length);
    if (!rest.includes('\\')) return fields.write(rest, mode === 'split' && hasGlob(rest));
    const glob = mode === 'split' && hasGlob(rest.replace(/\\./gs, ''));
    fields.write(rest.replace(/\\\n|\\(.)/gs, '$1'), glob, rest.startsWith('\\~') && this.walker.isOutermost);
  }

  /** In a text that an outer shell has expanded, a quoted `~` may be what its `$HOME` became. */
  private addQuoted(text: string, fields: Fields): void {
    fields.write(text, false, text[0] === '~' && this.walker.isOutermost);
  }

  private addPart(part: Exclude<WordPart, { type: 'Literal' }>, fields: Fields, mode: Mode): void {
    switch (part.type) {
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return this.addQuoted(part.value, fields);
      case 'DoubleQuoted':
      case 'LocaleString':
        if (part.parts.length === 0) fields.write('');
        return this.add(part.parts, fields, 'quoted');
      case 'Glob':
        if (part.kind !== 'bracket') return fields.write(part.text, mode === 'split');
        return fields.write(`[${this.whole(part.parts, 'whole').text}]`, mode === 'split');
      case 'ExtendedGlob':
        if (part.parts) this.whole(part.parts, 'whole');
        return fields.write(part.text, mode === 'split');
      case 'BraceExpansion':
        return this.add(part.parts ? ['{', ...part.parts, '}'] : [part.text], fields, 'whole');
      case 'SimpleExpansion':
        return this.addValues(expandVariable(part.text.slice(1), this.walker.state), fields, mode);
      case 'ParameterExpansion':
        return this.addValues(
          this.walker.analyser.nested(() => expandParameter(part, this)),
          fields,
          mode,
        );
      case 'CommandExpansion':
        return this.addValues([this.substitution(part.script, part.text)], fields, mode);
      case 'ArithmeticExpansion': {
        const constant = part.expression && constantOf(part.expression);
        if (constant !== undefined) return this.addValues([literal(String(constant))], fields, mode);
        if (part.expression) readArithmetic(part.expression, this);
        return fields.insert({ text: part.text, known: false });
      }
      case 'ProcessSubstitution': {
        const { from } = this.walker.substitute(part.script, part.operator === '>');
        return fields.insert(unknown(part.text, from));
      }
    }
  }

  private substitution(script: ParsedScript | undefined, spelling: string): Word {
    const { from, output, exact } = this.walker.substitute(script);
    if (!output || !exact) return unknown(spelling, from);
    let end = output.text.length;
    while (output.text[end - 1] === '\n') end--;
    return { text: output.text.slice(0, end), known: output.known, glob: output.glob, indirect: true, from };
  }

  private addValues(values: readonly Word[], fields: Fields, mode: Mode): void {
    const [ifs] = mode === 'split' ? (this.walker.state.get('IFS') ?? []) : [];
    const separators = ifs?.known ? ifs.text.slice(0, 64) : ' \t\n';
    const { budget } = this.walker.analyser;
    (budget.skimming ? abridged(values) : values).forEach((value, index) => {
      budget.spend(value.text.length + 1);
      if (index > 0) fields.end();
      if (mode === 'split') fields.split(value, separators);
      else fields.insert(value);
    });
  }
}
