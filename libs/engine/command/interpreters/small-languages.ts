/** Lua, R and Julia, of which only the calls that start a shell, delete or touch a file are known. */
import * as does from './call-handlers.js';
import type { CallHandler, ScriptLanguage } from './language.js';
import { stringToken, type Lexer, type Token } from './lexer.js';
import { home } from './values.js';

function literal(lexer: Lexer): Token | undefined {
  const quote = lexer.take(/["'`]/y)?.[0];
  return quote === undefined ? undefined : stringToken(lexer.quoted(quote));
}

const removes: CallHandler = (call, script) => {
  const recursive = call.named.get('recursive') ?? call.args[1];
  return (/^(?:true|TRUE|T)$/.test(recursive?.name ?? '') ? does.deletesTree : does.deletes)(call, script);
};

const name = /[A-Za-z_]\w*/y;
const basics = { members: ['.'], concatenation: '+', keywords: true, functions: {}, constants: {} } as const;

export const lua: ScriptLanguage = {
  ...basics,
  name: 'lua',
  syntax: { comment: /--.*/y, name, literal, escapeRadix: 10 },
  effects: () => ({ 'os.execute io.popen': does.runsShell, 'os.remove': does.deletes, 'io.open io.lines': does.opens }),
};

export const r: ScriptLanguage = {
  ...basics,
  name: 'r',
  syntax: { comment: /#.*/y, name, literal },
  effects: () => ({ system: does.runsShell, system2: does.runsCommand, unlink: removes, readLines: does.reads }),
};

export const julia: ScriptLanguage = {
  ...basics,
  name: 'julia',
  syntax: { comment: /#.*/y, name, literal },
  effects: () => ({ run: does.runsShell, rm: removes, open: does.opens }),
  functions: { homedir: () => home },
};
