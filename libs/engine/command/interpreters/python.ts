/** Python: its strings, its imports, and the parts of its library that matter. */
import * as does from './call-handlers.js';
import { databaseCalls } from './database-calls.js';
import { commaSeparated } from './declarations.js';
import { needing, type CallHandler, type Bindings, type ScriptLanguage } from './language.js';
import { stringToken, type Lexer, type Part, type Token } from './lexer.js';
import { combined, httpClients, printsSecret, searchesEnvironment, serviceCalls } from './service-calls.js';
import { choicesOf, elementOf, extend, home, isTrue, join, list, reference, text } from './values.js';

const stringStart = /([rbuf]{0,2})("""|'''|"|')/iy;
const field = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]{0,200}\}){1,400})\}/y;

function literal(lexer: Lexer): Token | undefined {
  const [, prefix = '', quote] = lexer.take(stringStart) ?? [];
  if (quote === undefined) return undefined;
  return stringToken(
    lexer.quoted(quote, { raw: /r/i.test(prefix), interpolation: /f/i.test(prefix) ? interpolation : undefined }),
  );
}

function interpolation(lexer: Lexer): Part | undefined {
  const [whole, code] = lexer.take(field) ?? [];
  return code === undefined ? whole?.charAt(0) : lexer.within(code).tokens();
}

function imports(tokens: readonly Token[], at: number, bindings: Bindings): number | undefined {
  const keyword = tokens[at]?.text;
  if (keyword !== 'import' && keyword !== 'from') return undefined;
  let end = at + 1;
  while (end < tokens.length && tokens[end]?.text !== ';' && (keyword === 'import' || tokens[end]?.text !== 'from'))
    end++;
  const clause = tokens.slice(at + 1, end);
  const split = keyword === 'from' ? clause.findIndex((token) => token.text === 'import') : -1;
  if (keyword === 'from' && split < 0) return undefined;

  const module = split < 0 ? undefined : spelled(clause.slice(0, split));
  for (const part of commaSeparated(clause[split + 1]?.inner ?? clause.slice(split + 1))) {
    const alias = part.at(-2)?.text === 'as' ? part.at(-1)?.text : undefined;
    const name = spelled(alias === undefined ? part : part.slice(0, -2));
    if (module === undefined) bindings.bind(alias ?? name, reference(name));
    else if (name === '*') bindings.open(module);
    else bindings.bind(alias ?? name, reference(`${module}.${name}`));
  }
  return end;
}

const spelled = (tokens: readonly Token[]) => tokens.map((token) => token.text).join('');

const subprocess: CallHandler = (call, script) => {
  const given = call.args[0] ?? call.named.get('args');
  for (const command of given ? choicesOf(given) : []) {
    const cwd = call.named.get('cwd');
    if (command.items && !isTrue(call.named.get('shell'))) script.start(command.items, cwd, call.named.get('input'));
    else if (command.text === 'sh' || command.text === 'bash') script.start([command], cwd, call.named.get('input'));
    else script.shell(command.items ? join(command.items, ' ') : command, cwd);
  }
};

/** `os.execv(path, argv)` and `os.execl(path, *argv)` name the program twice. */
const replacesProcess: CallHandler = ({ args: [path, ...rest] }, script) =>
  path && script.start([path, ...(rest[0]?.items ?? rest).slice(1)]);

/** `eval` of a value that the script computed is everyday arithmetic; of text from elsewhere it is not. */
const evaluatesExpression: CallHandler = (call, script) => {
  const [code] = call.args;
  if (code?.textual || code?.origin || code?.file || script.untrustedText === 'downloaded')
    does.evaluates(call, script);
};

const namedModes = [
  [/[,|(] ?stat\.S_I(?:WOTH|RWXO)\b(?<!~.{0,40})/, 'o+w'],
  [/[,|(] ?stat\.S_IS[UG]ID\b(?<!~.{0,40})/, 'u+s'],
] as const;

/** A mode made of `stat` constants is not worked out; it is enough that the script adds a dangerous one. */
const changesMode: CallHandler = (call, script) => {
  const [path = text(''), mode] = call.args;
  const added = mode?.known ? undefined : namedModes.find(([pattern]) => script.mentions(pattern))?.[1];
  return does.actsAs('chmod', 1, 0)(added ? { ...call, args: [path, text(added)] } : call, script);
};

const getAttribute: CallHandler = ({ args: [owner, key] }) =>
  key?.known ? { ...reference(extend(owner?.name, `.${key.text}`)), receiver: owner } : undefined;

const verbs = (owners: string, names: string) =>
  owners
    .split(' ')
    .flatMap((owner) => names.split(' ').map((name) => `${owner}.${name}`))
    .join(' ');

const remoteCalls = () =>
  combined(
    serviceCalls(),
    httpClients(
      'requests httpx requests.Session() httpx.Client() httpx.AsyncClient() aiohttp.ClientSession()',
      'urllib.request.Request',
    ),
  );

const REACHES_OUT = /\b(?:socket|requests|httpx|aiohttp|urllib\d?|urlopen|urlretrieve|HTTPS?Connection)\b/;

export const python: ScriptLanguage = {
  name: 'python',
  syntax: { comment: /#.*/y, name: /[\p{L}_][\p{L}\p{N}_]*/uy, literal },
  members: ['.'],
  concatenation: '+',
  keywords: true,
  imports,
  hints: /\b(?:getattr|shutil|subprocess|environ|__import__|import_module)\b/,
  namesModules: true,
  effects: () =>
    combined(
      {
        ...databaseCalls,
        '.rmtree .remove_tree': (call, script) => script.deleteTree(does.subject(call) ?? call.receiver),
        'os.remove os.unlink os.rmdir os.removedirs': does.deletes,
        '.unlink .rmdir': does.onReceiver(does.deletes),
        'os.system os.popen subprocess.getoutput subprocess.getstatusoutput commands.getoutput asyncio.create_subprocess_shell pexpect.run pexpect.spawn':
          does.runsShell,
        [`${verbs('subprocess', 'run call check_call check_output Popen')} pty.spawn`]: subprocess,
        'asyncio.create_subprocess_exec': ({ args }, script) => script.start(args),
        [verbs('os', 'execv execvp execve execvpe execl execlp posix_spawn posix_spawnp')]: replacesProcess,
        [verbs('os', 'spawnl spawnlp spawnv spawnvp')]: (call, script) =>
          replacesProcess({ ...call, args: call.args.slice(1) }, script),
        'exec builtins.exec __builtins__.exec': does.evaluates,
        'eval builtins.eval': evaluatesExpression,
        'runpy.run_path execfile': does.runsFile,
        'pickle.loads marshal.loads': (call, script) =>
          script.untrustedText === 'downloaded' ? does.evaluates(call, script) : undefined,
        'open io.open codecs.open os.open gzip.open builtins.open': does.opens,
        '.open': (call, script) => (call.receiver?.textual ? does.onReceiver(does.opens)(call, script) : undefined),
        '.read_text .read_bytes': does.onReceiver(does.reads),
        '.write_text .write_bytes .touch .symlink_to': does.onReceiver(does.writes),
        '.read .read_csv .read_json .from_private_key_file': (call, script) =>
          call.args[0]?.textual || call.args[0]?.items ? does.reads(call, script) : undefined,
        'tarfile.open().add zipfile.ZipFile().write': does.reads,
        'shutil.make_archive': ({ args, named }, script) => script.touch('reads', args[2] ?? named.get('root_dir')),
        'shutil.unpack_archive': ({ args, named }, script) =>
          script.touch('unpacks', args[1] ?? named.get('extract_dir')),
        '.extractall': ({ args, named }, script) => script.touch('unpacks', args[0] ?? named.get('path')),
        'fileinput.input fileinput.FileInput': (call, script) =>
          (isTrue(call.named.get('inplace')) ? does.writes : does.reads)(call, script),
        '.load_dotenv .dotenv_values': does.readsDotenv,
        'os.truncate dotenv.set_key': does.writes,
        [`${verbs('shutil', 'copy copy2 copyfile copytree')} os.link`]: does.copies,
        'os.symlink': does.links,
        'os.mkdir os.makedirs': does.makesFolder,
        '.mkdir': does.onReceiver(does.makesFolder),
        'shutil.move os.rename os.replace': does.moves,
        // With two arguments, `replace` is the method of strings.
        '.rename .replace': (call, script) =>
          call.receiver?.textual && call.args.length === 1 ? does.onReceiver(does.moves)(call, script) : undefined,
        'os.chmod': changesMode,
        '.chmod': does.onReceiver(changesMode),
        'os.kill': does.signals(0),
        'os.fork': does.forks,
        'os.dup2': does.rewiresStreams,
        [`${verbs('requests httpx requests.Session() httpx.Client()', 'get post put patch delete request')} .urlopen urllib.request.Request .HTTPConnection .HTTPSConnection`]:
          does.fetches,
        '.urlretrieve': does.downloads,
        '.send .sendall .sendto .request': needing([REACHES_OUT], does.transmits),
      },
      remoteCalls(),
    ),
  functions: {
    'socket.socket socket.create_connection socket.create_server': does.connects,
    '.b64decode .b32decode .b85decode .urlsafe_b64decode .decodebytes .unhexlify .fromhex .decompress codecs.decode':
      does.decodes,
    '.mkdtemp .TemporaryDirectory': does.makesTemporaryFolder,
    'os.chdir': does.changesDirectory,
    '__import__ importlib.import_module': ({ args: [name] }) => (name?.known ? reference(name.text) : undefined),
    getattr: getAttribute,
    'os.path.join .Path .PurePath .PosixPath': does.resolvesPath,
    'os.path.dirname': does.parentFolder,
    '.joinpath': does.onReceiver(does.resolvesPath),
    'pathlib.Path.home Path.home': () => home,
    'os.getcwd pathlib.Path.cwd': () => text('.'),
    [`${verbs('os.path', 'expanduser abspath realpath normpath')} str list sorted compile os.fspath shutil.which .dedent .text .SQL .quote`]:
      does.sameText,
    'os.path.expandvars': ({ args: [path] }) =>
      path && { ...path, text: path.text.replace(/^\$(?:HOME\b|\{HOME\})/, '~') },
    '.expanduser .resolve .absolute .as_posix .strip .encode .decode': does.receiverText,
    '.format': does.onReceiver(does.formats),
    '.join': does.joins,
    '.split': does.onReceiver(does.splits),
    'shlex.split': does.splits,
    'os.getenv environment.get': does.getsVariable,
    'glob.glob glob.iglob': does.globs,
    '.glob': ({ receiver, args }, script) =>
      receiver && does.globs({ args: [join([receiver, ...args], '/')], named: new Map() }, script),
    'os.listdir': does.listsNames,
    '.iterdir': ({ receiver }) => receiver && list([{ ...join([receiver, text('*')], '/'), known: false }]),
    'os.walk .rglob': () => does.walked,
    'input raw_input': () => does.standardInput,
    ...combined(
      { print: does.prints, '.items': does.onReceiver(does.pairsOf) },
      { print: printsSecret, '.items': searchesEnvironment },
    ),
    '.values': does.onReceiver(does.valuesOf),
    enumerate: ({ args: [sequence] }) => sequence && list([list([text('0'), elementOf(sequence)])]),
    tuple: ({ args }) => args[0] ?? list([]),
  },
  constants: {
    'os.environ': does.environment,
    'sys.stdin': does.standardInput,
    'sys.argv': does.commandLine,
    'sys.executable': text('python'),
    'os.sep os.path.sep': text('/'),
  },
};
