/** Redis and the stores that speak its protocol. */
import { literal, type Word } from '../../invocation.js';
import { nameList, nameSet } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { connectsToServer } from './servers.js';

const read = optionReader(
  'h= p= s= a|pass= u= n= r= i= d= t= user= pattern= cacert= cert= key= sni= eval= rdb= count= cluster=',
  { stopAtOperand: true },
);
const queries =
  nameSet(`PING GET MGET EXISTS TYPE TTL KEYS SCAN DBSIZE INFO HGET HGETALL HKEYS LRANGE LLEN SMEMBERS SCARD
  ZRANGE ZCARD XLEN XRANGE`);
const scriptedFlush = /\bredis\.p?call\s*\(\s*["'](flushall|flushdb)["']/i;
const scriptedSweep = /\bredis\.p?call\s*\(\s*["'](?:del|unlink)["']/i;

const clients = 'redis-cli valkey-cli keydb-cli iredis';

export const redis: Program = {
  names: clients,
  inspect(invocation, report) {
    const options = read(invocation.args);
    if (options.has('help', 'version')) return;
    connectsToServer(invocation, report);
    // `--cluster call HOST:PORT COMMAND` runs the command on every node.
    const command = options.operands.slice(options.value('cluster')?.text === 'call' ? 1 : 0);
    if (command.length > 0) return judge(command, invocation.parent?.program === 'xargs', report);
    for (const line of report.contentOf()?.text.split('\n') ?? []) {
      const [verb = '', ...rest] = line.trim().split(/\s+/);
      judge([verb.replaceAll(/["';]/g, ''), rest.join(' ')].map(literal), false, report);
    }
  },
  readOnly({ args }) {
    const options = read(args);
    // With one of these, the operands are not the command that runs.
    const hasOtherMode = options.has('rdb', 'eval', 'pipe', 'cluster');
    return !hasOtherMode && queries.has(options.operands[0]?.text.toUpperCase() ?? '');
  },
};

function judge([command, ...rest]: readonly Word[], fedKeys: boolean, report: Report): void {
  if (!command) return;
  const name = command.text.toUpperCase();
  const script = name === 'EVAL' ? (rest[0]?.text ?? '') : '';
  const verb = scriptedFlush.exec(script)?.[1]?.toUpperCase() ?? name;
  const sweeps =
    name === 'DEL' || name === 'UNLINK'
      ? fedKeys || rest.some(({ from }) => from?.some(({ program }) => nameList(clients).includes(program)))
      : scriptedSweep.test(script) && /["']keys["']/i.test(script);

  if (verb === 'FLUSHALL')
    report.danger('database.flush', 'Erases every key in every database of the server.', [command]);
  else if (verb === 'FLUSHDB') report.danger('database.flush', 'Erases every key in the selected database.', [command]);
  else if (verb === 'SHUTDOWN') report.danger('service.remote-stop', 'Shuts the Redis server down.', [command]);
  else if (sweeps) report.danger('database.delete-all', 'Deletes every key that a listing returns.', [command]);
}

/** For programs that copy their input to a socket: Redis and Memcached take their commands as plain text. */
export function judgeStoreInput(report: Report): void {
  if (/(?:^|\n)[ \t]*flush(?:all|db|_all)\b/i.test(report.contentOf()?.text ?? '')) {
    report.danger('database.flush', 'Erases every key of the Redis or Memcached server at the other end.');
  }
}
