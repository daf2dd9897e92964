/** Finds the server that a database client is told to connect to. */
import { withText, type Invocation, type Word } from '../../invocation.js';
import type { Report } from '../../program.js';
import { hostOf, THIS_MACHINE } from '../../sent-secrets.js';

const HOST_VARIABLES = ['PGHOST', 'MYSQL_HOST'];
const HOST_OPTION = /^(?:-h|--?host)$/;
/** In an option with its value attached, or in a connection string of keywords. */
const HOST_SETTING = /^(?:-h(?!elp|ost)=?|--?host=|(?:\w+=\S+ )*host=)(\S+)/;
const SERVER_URL = /^(?:--?[\w-]+=)?(?:jdbc:)?([a-z][\w+]*:\/\/\S+)$/i;

function serversOf({ args, env }: Invocation): Word[] {
  const servers = HOST_VARIABLES.flatMap((name) => env.get(name) ?? []);
  for (const [at, word] of args.entries()) {
    const address = HOST_OPTION.test(args[at - 1]?.text ?? '')
      ? word.text
      : (SERVER_URL.exec(word.text) ?? HOST_SETTING.exec(word.text))?.[1];
    // A path names a local socket.
    if (address && !/^(?:\/|file:|sqlite)/.test(address)) servers.push(withText(word, address));
  }
  return servers;
}

export function connectsToServer(invocation: Invocation, report: Report): void {
  for (const server of serversOf(invocation)) report.connects(server);
}

const isCompose = ({ program, args }: Invocation): boolean =>
  program === 'docker-compose' || (program === 'docker' && args[0]?.text === 'compose');

/** Whether the command says that the database is a developer's own: on localhost, or in this project's Compose stack. */
export function isOwnDatabase(client: Invocation): boolean {
  const servers = serversOf(client);
  if (!servers.every(({ text }) => THIS_MACHINE.test(hostOf(text)))) return false;
  let launcher = client;
  while (launcher.remote && launcher.parent) launcher = launcher.parent;
  if (launcher === client) return servers.length > 0;
  return isCompose(launcher) && !launcher.args.some(({ text }) => /prod|:\/\/|^\$\w*URL/i.test(text));
}
