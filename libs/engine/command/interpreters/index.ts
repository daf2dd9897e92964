/** Reads a script for the calls that delete, start, read or send something. */
import type { Reader } from '../reader.js';
import { Evaluator } from './evaluator.js';
import { vocabularyOf, type ScriptLanguage } from './language.js';
import { Lexer } from './lexer.js';
import { Scene } from './script-effects.js';
import type { Scope } from './scope.js';

export const scriptReader =
  (language: ScriptLanguage): Reader =>
  (source, analyser) => {
    const { parent, text } = source;
    if (!parent || !vocabularyOf(language).mentions.test(text)) return;
    const tokens = new Lexer(text, language.syntax).tokens();
    const read = (earlier?: Scope) => {
      const scene = new Scene(language.name, source, parent, analyser);
      const evaluator = new Evaluator(language, scene, earlier);
      evaluator.contents(tokens);
      return { scene, scope: evaluator.scope };
    };
    const first = read();
    (first.scope.callsItself ? read(first.scope) : first).scene.report();
  };
