/** Reads a script for the calls that delete, start, read or send something. */
import { nameMap } from '../name-lists.js';
import { resolvePath } from '../paths.js';
import type { Reader } from '../reader.js';
import { Evaluator } from './evaluator.js';
import { libraryOf, type ScriptLanguage } from './language.js';
import { Lexer } from './lexer.js';
import { ScriptEffects } from './script-effects.js';
import type { Scope } from './scope.js';
import { text as known } from './values.js';

/** The names by which a script knows its own file and folder. */
const OWN_PATH = nameMap({ '__file__ __filename __FILE__': '.', '__dirname __dir__ __DIR__': '..' });

export const scriptReader =
  (language: ScriptLanguage): Reader =>
  (source, analyser) => {
    const { parent, text, path } = source;
    if (!parent || !libraryOf(language).mayMatter(text)) return;
    const tokens = new Lexer(text, language.syntax).tokens();
    const read = (earlier?: Scope) => {
      const script = new ScriptEffects(language.name, source, parent, analyser);
      const evaluator = new Evaluator(language, script, earlier);
      for (const [name, relative] of path === undefined ? [] : OWN_PATH)
        evaluator.scope.bind(name, known(resolvePath(relative, path)));
      evaluator.contents(tokens);
      return { script, scope: evaluator.scope };
    };
    const first = read();
    (first.scope.callsItself ? read(first.scope) : first).script.report();
  };
