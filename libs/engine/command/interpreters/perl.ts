/** Perl: its quoting operators, and the functions and modules that matter. */
import * as does from './call-handlers.js';
import { databaseCalls } from './database-calls.js';
import type { CallHandler, ScriptLanguage } from './language.js';
import {
  quotedString,
  slashPattern,
  stringToken,
  wordList,
  type Lexer,
  type Part,
  type Quoting,
  type Token,
} from './lexer.js';

/** `$name`, `${name}` and `$ENV{KEY}` inside a string, in Perl and in PHP. */
export function sigilInterpolation(lexer: Lexer): Part | undefined {
  if (lexer.take(/@\{(?=\[)/y)) return lexer.tokens('}');
  const [whole, braced] = lexer.take(/\$\{(\w+)\}|\$[A-Za-z_]\w*(?:\{["']?\w+["']?\}|\[["']?\w+["']?\])?/y) ?? [];
  return whole === undefined ? undefined : lexer.within(braced ? `$${braced}` : whole).tokens();
}

const interpolated: Quoting = { interpolation: sigilInterpolation };
const raw: Quoting = { raw: true };
const walksTree = /\bfind(?:depth)?\s?\(/;
const quoteOperator = /(q[qwxr]?|m|s|tr|y)(?:\s*(?=[({[])|(?![,;)}]|=>))([^\w\s])/y;

function literal(lexer: Lexer, previous: Token | undefined): Token | undefined {
  const string = quotedString(lexer, interpolated);
  if (string) return string;

  const [, operator, opener] =
    (previous?.text === '->' || previous?.text === '-' ? undefined : lexer.take(quoteOperator)) ?? [];
  if (operator && opener) return quoteLike(lexer, operator, opener);
  const [, mark, end, bare] = lexer.take(/<<~?(?:(["'`])(\w+)\1|([A-Z_]+)\b)/y) ?? [];
  const tag = end ?? bare;
  if (tag)
    return stringToken(lexer.heredoc(tag, mark === "'" ? raw : interpolated), mark === '`' ? 'command' : 'string');
  const handle = lexer.take(/<(?:STDIN)?>/y);
  return handle ? { kind: 'name', text: '<>' } : slashPattern(lexer, previous);
}

function quoteLike(lexer: Lexer, operator: string, opener: string): Token {
  const parts = lexer.quoted(opener, operator === 'qq' || operator === 'qx' ? interpolated : raw);
  if (operator === 'qw') return wordList(parts);
  if (operator === 'q' || operator === 'qq' || operator === 'qx')
    return stringToken(parts, operator === 'qx' ? 'command' : 'string');
  const second =
    '({[<'.includes(opener) && operator !== 'm' && operator !== 'qr' ? lexer.take(/\s*(\S)/y)?.[1] : opener;
  const [replacement] = operator === 'm' || operator === 'qr' ? [] : lexer.quoted(second, raw);
  const flags = lexer.take(/[a-z]*/y)?.[0] ?? '';
  // With the `e` flag the replacement is code.
  if (operator !== 's' || !flags.includes('e') || typeof replacement !== 'string')
    return { kind: 'constant', text: '' };
  return { kind: 'group', text: '{', spaced: true, inner: lexer.within(replacement).tokens() };
}

/** `open(F, '>', $path)`, `open(F, ">$path")`, `open(F, 'command |')` and `open(STDIN, '<&S')`. */
const opens: CallHandler = ({ args: [, first, ...rest], named }, script) => {
  if (!first) return;
  const [, before = '', middle = ''] = /^\s*(\+?[<>]{1,2}&?|\|-?|-\|)?\s*(.*)/s.exec(first.text) ?? [];
  const pipes = before.includes('|') || middle.trimEnd().endsWith('|');
  const args = rest.length > 0 ? rest : [{ ...first, text: pipes ? middle.trimEnd().replace(/\|$/, '') : middle }];
  const handler = pipes
    ? does.runsCommand
    : before.endsWith('&')
      ? does.rewiresStreams
      : /[>+]/.test(before)
        ? does.writes
        : does.reads;
  handler({ args, named }, script);
};

const eachArgument =
  (handler: CallHandler): CallHandler =>
  (call, script) => {
    const paths = call.args.filter((arg) => !arg.entries && (arg.textual || !arg.known));
    for (const path of paths) handler({ ...call, args: [path] }, script);
    if (paths.length === 0) handler({ ...call, args: call.receiver?.textual ? [call.receiver] : [] }, script);
  };

export const perl: ScriptLanguage = {
  name: 'perl',
  syntax: {
    comment: /#.*|(?<=^|\n)=[a-z][^]*?(?:\n=cut|$)/y,
    name: /\$#?\w+|\$[^\w\s{]|[@%][A-Za-z_]\w*|[A-Za-z_]\w*/y,
    literal,
  },
  members: ['->', '::'],
  concatenation: '.',
  bareCalls: true,
  hints: /`|\bqx\b/,
  imports(tokens, at) {
    if (tokens[at]?.text !== 'use') return undefined;
    let end = at + 1;
    while (tokens[end]?.kind === 'name' || tokens[end]?.text === '::') end++;
    return end;
  },
  effects: () => ({
    ...databaseCalls,
    '.rmtree .remove_tree': eachArgument(does.deletesTree),
    'unlink rmdir': eachArgument((call, script) =>
      (!call.args[0]?.textual && script.mentions(walksTree) ? does.deletesTree : does.deletes)(call, script),
    ),
    'system exec readpipe CORE.system': does.runsCommand,
    eval: does.evaluates,
    do: does.runsFile,
    open: opens,
    'read_file read_text': does.reads,
    'write_file write_text append_file truncate': does.writes,
    '.slurp .slurp_utf8': does.onReceiver(does.reads),
    '.spew .spew_utf8': does.onReceiver(does.writes),
    'copy symlink': does.copies,
    'move rename': does.moves,
    chmod: does.actsAs('chmod', 0, 1),
    kill: does.signals(1),
    fork: does.forks,
    '.fdopen': does.rewiresStreams,
    '.get .post .post_form .getprint': (call, script) =>
      call.args[0]?.text.includes('://') ? does.fetches(call, script) : undefined,
    '.getstore .mirror': does.downloads,
  }),
  functions: {
    'socket IO.Socket.INET IO.Socket.INET.new': does.connects,
    '.decode_base64 pack unpack': does.decodes,
    chdir: does.changesDirectory,
    '.catfile .catdir path': does.joinsPath,
    glob: does.globs,
    sprintf: does.formats,
    join: does.joins,
  },
  constants: { '$ENV %ENV': does.environment, '<>': does.standardInput, '$ARGV @ARGV': does.commandLine },
};
