/** Ruby: its many kinds of string, and the parts of its library that matter. */
import * as does from './call-handlers.js';
import { databaseCalls } from './database-calls.js';
import type { CallHandler, ScriptLanguage } from './language.js';
import { quotedString, slashPattern, stringToken, wordList, type Lexer, type Quoting, type Token } from './lexer.js';
import { combined, httpClients } from './service-calls.js';
import { home, join, text } from './values.js';

const interpolated: Quoting = { interpolation: (lexer) => (lexer.take(/#\{/y) ? lexer.tokens('}') : undefined) };
const raw: Quoting = { raw: true };

function literal(lexer: Lexer, previous: Token | undefined): Token | undefined {
  const string = quotedString(lexer, interpolated);
  if (string) return string;

  const [, kind = '', opener] =
    lexer.take(/%([qQwWxri])([^\w\s])/y) ?? (previous?.kind === 'string' ? undefined : lexer.take(/%()([({[])/y)) ?? [];
  if (opener) {
    const parts = lexer.quoted(opener, kind === 'q' || kind === 'w' ? raw : interpolated);
    return /w/i.test(kind) ? wordList(parts) : stringToken(parts, kind === 'x' ? 'command' : 'string');
  }
  // Appending to a string joins it, as `+` does.
  if (previous?.kind === 'string' && lexer.take(/<<(?= )/y)) return { kind: 'symbol', text: '+' };
  const [, mark, end, bare] = lexer.take(/<<(?:[~-]?(["'`])(\w+)\1|[~-]?([A-Z_]+)\b)/y) ?? [];
  const tag = end ?? bare;
  if (tag)
    return stringToken(lexer.heredoc(tag, mark === "'" ? raw : interpolated), mark === '`' ? 'command' : 'string');
  return slashPattern(lexer, previous);
}

/** `open` also starts programs and fetches URLs. */
const opensAnything: CallHandler = (call, script) => {
  const [target] = call.args;
  if (target?.text.startsWith('|')) return script.shell({ ...target, text: target.text.slice(1) });
  return (target?.text.includes('://') ? does.fetches : does.opens)(call, script);
};

/** `Pathname#read` and `File.read` share a name. */
const onPath =
  (handler: CallHandler): CallHandler =>
  (call, script) =>
    call.receiver?.textual ? does.onReceiver(handler)(call, script) : does.transmits(call, script);

export const ruby: ScriptLanguage = {
  name: 'ruby',
  syntax: {
    comment: /#.*|(?<=^|\n)=begin\b[^]*?(?:\n=end|$)/y,
    name: /\$[^\w\s]|[$@]{1,2}\w+|[\p{L}_][\p{L}\p{N}_]*(?:[?!](?!=))?/uy,
    literal,
  },
  members: ['.', '::', '&.'],
  concatenation: '+',
  bareCalls: true,
  hints: /`|%x/,
  imports(tokens, at, bindings) {
    const module = tokens[at]?.text === 'include' ? tokens[at + 1] : undefined;
    if (module) bindings.open(module.text);
    return module && at + 2;
  },
  effects: () =>
    combined(
      {
        ...databaseCalls,
        '.rm_rf .rm_r .rmtree .remove_dir .remove_entry .remove_entry_secure': (call, script) =>
          script.deleteTree(call.args[0] ?? call.receiver),
        'File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove_file': does.deletes,
        'system exec spawn Kernel.system Kernel.exec Kernel.spawn Process.spawn Process.exec IO.popen PTY.spawn .popen3 .popen2 .popen2e .capture2 .capture2e .capture3':
          does.runsCommand,
        'eval Kernel.eval .instance_eval .class_eval binding.eval': does.evaluates,
        load: does.runsFile,
        'File.read File.readlines File.binread File.foreach IO.read IO.readlines YAML.load_file': does.reads,
        'File.write File.binwrite File.truncate IO.write FileUtils.touch': does.writes,
        'File.open File.new': does.opens,
        'open Kernel.open URI.open': opensAnything,
        '.read .readlines': onPath(does.reads),
        '.write': onPath(does.writes),
        'Dotenv.load Dotenv.parse': does.readsDotenv,
        'FileUtils.cp FileUtils.cp_r FileUtils.copy FileUtils.ln_s FileUtils.ln_sf File.symlink': does.copies,
        'FileUtils.mv FileUtils.move File.rename': does.moves,
        'File.chmod FileUtils.chmod FileUtils.chmod_R': does.actsAs('chmod', 0, 1),
        'Process.kill': does.signals(1),
        'fork Process.fork': does.forks,
        '.reopen': does.rewiresStreams,
        'Net.HTTP.get Net.HTTP.get_response Net.HTTP.post Net.HTTP.post_form Net.HTTP.start HTTParty.get Faraday.get':
          does.fetches,
      },
      httpClients('HTTParty Faraday RestClient', ''),
    ),
  functions: {
    'TCPSocket.new TCPSocket.open TCPServer.new Socket.new Socket.tcp': does.connects,
    '.decode64 .strict_decode64 .urlsafe_decode64 .unpack .unpack1 .inflate': does.decodes,
    'Dir.chdir FileUtils.cd': does.changesDirectory,
    'File.join Pathname Pathname.new Rails.root.join': does.joinsPath,
    'File.expand_path': ({ args: [path, base] }) => path && (base ? join([base, path], '/') : path),
    'File.dirname': does.parentFolder,
    'Dir.home': () => home,
    'Dir.pwd': () => text('.'),
    'Dir.glob': does.globs,
    'Find.find': () => does.walked,
    'URI URI.parse': does.sameText,
    '.to_s .strip .chomp .freeze .expand_path': does.receiverText,
    'sprintf format': does.formats,
    '.join': does.joins,
    '.split': does.onReceiver(does.splits),
    'environment.fetch': does.getsVariable,
    gets: () => does.standardInput,
  },
  constants: { ENV: does.environment, 'STDIN $stdin ARGF': does.standardInput, ARGV: does.commandLine },
};
