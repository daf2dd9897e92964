/** JavaScript and TypeScript as Node, Bun, Deno and the Mongo shell run them. */
import * as does from './call-handlers.js';
import { databaseCalls } from './database-calls.js';
import { commaSeparated } from './declarations.js';
import type { CallHandler, Bindings, ScriptLanguage } from './language.js';
import { slashPattern, stringToken, type Lexer, type Token } from './lexer.js';
import { combined, httpClients, printsSecret, searchesEnvironment, serialises, serviceCalls } from './service-calls.js';
import { home, isTrue, join, reference, text } from './values.js';

/** The template tag with which Bun and zx run a shell. */
const shellTag = /\$`/;

const interpolation = (lexer: Lexer) => (lexer.take(/\$\{/y) ? lexer.tokens('}') : undefined);

function literal(lexer: Lexer, previous: Token | undefined): Token | undefined {
  const quote = lexer.take(/["'`]/y)?.[0];
  if (quote === undefined) return slashPattern(lexer, previous);
  return { ...stringToken(lexer.quoted(quote, quote === '`' ? { interpolation } : {})), text: quote };
}

const moduleName = (specifier: string) =>
  specifier
    .replace(/^(?:node|npm):/, '')
    .replace(/^(?:fs\/promises|fs-extra|graceful-fs)$/, 'fs')
    .replace(/^bun$/, 'Bun');

function imports(tokens: readonly Token[], at: number, bindings: Bindings): number | undefined {
  if (tokens[at]?.text !== 'import' || tokens[at + 1]?.text === '(') return undefined;
  const clause = tokens.slice(at + 1, at + 9);
  const from = clause.findIndex((token) => token.text === 'from');
  const [specifier] = clause[from + 1]?.parts ?? [];
  if (from < 0 || typeof specifier !== 'string') return undefined;

  const module = moduleName(specifier);
  for (const token of clause.slice(0, from)) {
    if (token.kind === 'name' && token.text !== 'as') bindings.bind(token.text, reference(module));
    for (const part of commaSeparated(token.inner ?? [])) {
      const [name, alias] = [part[0]?.text, part.at(-1)?.text];
      if (name && alias) bindings.bind(alias, reference(`${module}.${name}`));
    }
  }
  return at + from + 3;
}

const loads: CallHandler = ({ args: [specifier] }, script) => {
  if (!specifier?.textual) return undefined;
  if (/^(?:https?|data):/.test(specifier.text)) {
    script.fetch(specifier);
    script.evaluate('javascript', reference('module'));
  } else if (/^[./~]/.test(specifier.text)) {
    script.touch('reads', specifier);
  }
  return reference(moduleName(specifier.text));
};

const removes: CallHandler = (call, script) => {
  const [, options] = call.args;
  const recursive = isTrue(call.named.get('recursive')) || (options?.name !== undefined && !options.entries);
  return (recursive ? does.deletesTree : does.deletes)(call, script);
};

const spawns: CallHandler = ({ args: [program, rest], named }, script) => {
  const args = named.get('args') ?? (rest?.entries ? undefined : rest);
  const words =
    (program?.entries?.get('cmd') ?? program)?.items ??
    (program ? [program, ...(args?.items ?? (args ? [args] : []))] : []);
  if (isTrue(named.get('shell'))) script.shell(join(words, ' '), named.get('cwd'));
  else script.start(words, named.get('cwd'), named.get('input'));
};

const files = (names: string) =>
  names
    .split(' ')
    .map((name) => `fs.${name} fs.promises.${name} .${name}Sync`)
    .join(' ');

const remoteCalls = () => combined(serviceCalls(), httpClients('axios got ky', 'fetch globalThis.fetch axios got'));

export const javascript: ScriptLanguage = {
  name: 'javascript',
  syntax: { comment: /\/\/.*|#!.*|\/\*[^]*?(?:\*\/|$)/y, name: /[\p{L}_$][\p{L}\p{N}_$]*/uy, literal },
  members: ['.', '?.'],
  concatenation: '+',
  imports,
  hints: /\$`|\b(?:fs|child_process|dotenv|env)\b/,
  effects: () =>
    combined(
      {
        ...databaseCalls,
        [`${files('rm rmdir')} Deno.remove Deno.removeSync`]: removes,
        'fs.remove fs.removeSync fs.emptyDir .emptyDirSync .rimraf .rimrafSync rimraf.sync del.deleteSync del.deleteAsync':
          does.deletesTree,
        'shelljs.rm': ({ args }, script) => script.start([text('rm'), ...args]),
        [files('unlink')]: does.deletes,
        [`${files('readFile')} .createReadStream Deno.readTextFile Deno.readTextFileSync Deno.readFile Bun.file`]:
          does.reads,
        [`${files('writeFile appendFile truncate outputFile')} .createWriteStream Deno.writeTextFile Deno.writeTextFileSync Deno.writeFile Bun.write`]:
          does.writes,
        [files('open')]: does.opens,
        [files('copyFile cp copy')]: does.copies,
        [files('symlink')]: does.links,
        [files('mkdir')]: does.makesFolder,
        [files('rename move')]: does.moves,
        [files('chmod')]: does.actsAs('chmod', 1, 0),
        'dotenv.config process.loadEnvFile': does.readsDotenv,
        'child_process.exec .execSync shelljs.exec execa.execaCommand execa.execaCommandSync Bun.$ zx.$ execa.$':
          does.runsShell,
        $: (call, script) => (script.mentions(shellTag) ? does.runsShell(call, script) : undefined),
        'child_process.spawn child_process.execFile .spawnSync .execFileSync Bun.spawn Deno.Command Deno.run .execa .execaSync':
          spawns,
        'eval globalThis.eval global.eval vm.Script .runInThisContext .runInNewContext .runInContext': does.evaluates,
        Function: ({ args }, script) => does.evaluates({ args: args.slice(-1), named: new Map() }, script),
        load: (call, script) =>
          script.invocation.program.startsWith('mongo') ? does.runsFile(call, script) : undefined,
        'require import process.mainModule.require module.createRequire() createRequire()': loads,
        'process.kill': does.signals(0),
        'fetch globalThis.fetch axios axios.get axios.post axios.put got http.get https.get http.request https.request':
          does.fetches,
        '.write .end .send': does.transmits,
      },
      remoteCalls(),
    ),
  functions: {
    'net.connect net.createConnection net.Socket net.createServer tls.connect Deno.connect Bun.connect': does.connects,
    atob: does.decodes,
    'Buffer.from': (call, script) =>
      (/^(?:base64|hex)/.test(call.args[1]?.text ?? '') ? does.decodes : does.sameText)(call, script),
    'String.fromCharCode zlib.gunzipSync zlib.inflateSync': does.decodes,
    [files('mkdtemp')]: does.makesTemporaryFolder,
    'process.chdir Deno.chdir': does.changesDirectory,
    'path.join path.posix.join': does.joinsPath,
    'path.resolve': does.resolvesPath,
    '.readdirSync': does.listsNames,
    'path.dirname': does.parentFolder,
    '.homedir': () => home,
    'process.cwd Deno.cwd': () => text('.'),
    ...combined(
      { 'console.log': does.prints, 'Object.entries': does.pairsOf },
      { 'console.log': printsSecret, 'Object.entries': searchesEnvironment },
    ),
    'JSON.stringify': serialises,
    'Object.values': does.valuesOf,
    '.promisify': ({ args }) => args[0],
    'String path.normalize': does.sameText,
    '.toString .trim': does.receiverText,
    '.concat': ({ receiver, args }) => receiver && join([receiver, ...args]),
    '.join': does.joins,
    '.split': does.onReceiver(does.splits),
    'Deno.env.get Deno.env.toObject': does.getsVariable,
  },
  constants: {
    'process.env Bun.env': does.environment,
    'process.stdin': does.standardInput,
    'process.argv': does.commandLine,
    'process.execPath': text('node'),
    __dirname: text('.'),
    'path.sep': text('/'),
  },
};
