/** Stores that speak no SQL: MongoDB, etcd, Neo4j, InfluxDB, and search engines reached over HTTP. */
import type { Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { unixProgram } from '../common.js';
import { connectsToServer } from './servers.js';

const mongoShell = unixProgram(
  'mongo mongosh',
  'eval= f|file= host= port= u|username= p|password= authenticationDatabase=',
  (options, report, invocation) => {
    if (options.has('help', 'version')) return;
    connectsToServer(invocation, report);
    const scripts = [...options.values('file'), ...options.operands.filter(({ text }) => text.endsWith('.js'))];
    for (const code of options.values('eval')) report.evaluates('javascript', code);
    for (const path of scripts) report.evaluatesFile('javascript', path);
    if (!options.has('eval') && scripts.length === 0) report.evaluatesInput('javascript');
  },
);

const mongoLoader: Program = {
  names: 'mongorestore mongoimport',
  inspect({ args }, report) {
    const drop = args.find(({ text }) => text === '--drop');
    if (!drop || args.some(({ text }) => text === '--dryRun' || text === '--help')) return;
    report.danger('database.reset', 'Drops each collection before loading it from a dump.', [drop]);
  },
};

const readEtcd = optionReader('endpoints= user= cacert= cert= key=', {
  singleDash: true,
});

const etcd: Program = {
  names: 'etcdctl',
  inspect({ args }, report) {
    const options = readEtcd(args);
    const [verb, key] = options.operands;
    const range = options.find('prefix', 'from-key', 'recursive', 'r');
    if (!verb || !range || options.has('help', 'h') || !['del', 'rm'].includes(verb.text)) return;
    const reason = `Deletes every key ${key?.text ? `under ${key.text}` : 'in the store'}; this cannot be undone.`;
    report.danger('database.delete-all', reason, [verb, range.word]);
  },
};

const readCypher = optionReader('a|address= u|username= p|password= d|database= f|file= format= P|param=');
const cypherLiterals = /'[^']*'|"[^"]*"|\/\/.*/g;

const cypherShell: Program = {
  names: 'cypher-shell',
  inspect({ args }, report) {
    const text = readCypher(args).operands[0]?.text ?? report.contentOf()?.text ?? '';
    for (const statement of text.replace(cypherLiterals, '""').split(';')) {
      if (/^\s*DROP\s/i.test(statement)) report.evaluates('sql', { text: statement, known: true });
      else if (/\bDELETE\b/i.test(statement) && !/\bWHERE\b|\{/i.test(statement)) {
        report.danger('database.delete-all', 'Deletes every node or relationship that an unfiltered MATCH finds.');
      }
    }
  },
};

const readInflux = optionReader('execute= host= database= org= o= token= t= bucket= b= name= n=', { singleDash: true });

const influx: Program = {
  names: 'influx',
  inspect({ args }, report) {
    const options = readInflux(args);
    const verb = options.operands.slice(0, 2).find(({ text }) => text === 'delete');
    if (options.has('help', 'h')) return;
    if (verb) report.danger('database.drop', 'Deletes InfluxDB data; this cannot be undone.', [verb]);
    for (const text of options.values('execute')) report.evaluates('sql', text);
  },
};

export const stores: readonly Program[] = [mongoShell, mongoLoader, etcd, cypherShell, influx];

const searchEngine =
  /^(?:https?:\/\/)?(?:[^/@]*@)?([^/]*(?::920\d|:5984|elastic|opensearch)[^/]*|es[.-][^/]*|\$\{?(?:ES|ELASTIC|OPENSEARCH)[^/]*)\/([^?]+)/i;

/** For HTTP clients: the finding for a request that drops an Elasticsearch, OpenSearch or CouchDB index, if it does. */
export function judgeStoreRequest(method: string, url: Word, report: Report): boolean {
  const [index, ...rest] = searchEngine.exec(url.text.slice(0, 2048))?.[2]?.split('/').filter(Boolean) ?? [];
  if (index === undefined) return false;
  if (method.toUpperCase() === 'DELETE' && rest.length === 0) {
    report.danger('database.drop', `Drops the index ${index} and all its documents; this cannot be undone.`, [url]);
  } else if (rest.at(-1) === '_delete_by_query') {
    report.danger('database.delete-all', `Deletes every document of ${index} that a query finds.`, [url]);
  } else {
    return false;
  }
  return true;
}
