/** Reads a script for the calls that delete, start, read or send something. */
import type { Reader } from '../reader.js';
import { Evaluator } from './evaluator.js';
import { libraryOf, type ScriptLanguage } from './language.js';
import { Lexer } from './lexer.js';
import { ScriptEffects } from './script-effects.js';
import type { Scope } from './scope.js';

export const scriptReader =
  (language: ScriptLanguage): Reader =>
  (source, analyser) => {
    const { parent, text } = source;
    if (!parent || !libraryOf(language).mentions.test(text)) return;
    const tokens = new Lexer(text, language.syntax).tokens();
    const read = (earlier?: Scope) => {
      const script = new ScriptEffects(language.name, source, parent, analyser);
      const evaluator = new Evaluator(language, script, earlier);
      evaluator.contents(tokens);
      return { script, scope: evaluator.scope };
    };
    const first = read();
    (first.scope.callsItself ? read(first.scope) : first).script.report();
  };
