/** PHP, as `php -r` runs it. */
import * as does from './call-handlers.js';
import { databaseCalls } from './database-calls.js';
import type { CallHandler, ScriptLanguage } from './language.js';
import { quotedString, type Lexer } from './lexer.js';
import { sigilInterpolation } from './perl.js';

const literal = (lexer: Lexer) => quotedString(lexer, { interpolation: sigilInterpolation });

/** PHP's file functions take URLs too. */
const orFetches =
  (handler: CallHandler, remotely: CallHandler = does.fetches): CallHandler =>
  (call, script) => {
    const target = call.args[0]?.text ?? '';
    if (target === 'php://stdin') return does.standardInput;
    return (/^(?:https?|ftp):/.test(target) ? remotely : handler)(call, script);
  };

export const php: ScriptLanguage = {
  name: 'php',
  syntax: { comment: /(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$)|<\?php|\?>/y, name: /\$?[A-Za-z_]\w*/y, literal },
  members: ['->', '::'],
  concatenation: '.',
  bareCalls: true,
  hints: /`/,
  effects: () => ({
    ...databaseCalls,
    'system exec shell_exec passthru popen proc_open': does.runsShell,
    eval: does.evaluates,
    'include require include_once require_once': does.runsFile,
    'file_get_contents readfile file parse_ini_file': orFetches(does.reads),
    fopen: orFetches(does.opens),
    file_put_contents: does.writes,
    copy: orFetches(does.copies, does.downloads),
    rename: does.moves,
    'unlink rmdir': does.deletes,
    '.deleteDirectory': does.deletesTree,
    chmod: does.actsAs('chmod', 1, 0),
    posix_kill: does.signals(0),
    pcntl_fork: does.forks,
    curl_init: does.fetches,
  }),
  functions: {
    'fsockopen stream_socket_client socket_create': does.connects,
    'base64_decode gzinflate hex2bin str_rot13': does.decodes,
    chdir: does.changesDirectory,
    getenv: does.getsVariable,
    sprintf: does.formats,
  },
  constants: { '$_ENV $_SERVER': does.environment, $argv: does.commandLine },
};
