/** Finds the server that a database client is told to connect to. */
import { withText, type Invocation } from '../../invocation.js';
import type { Report } from '../../program.js';

const HOST_VARIABLES = ['PGHOST', 'MYSQL_HOST'];
const HOST_OPTION = /^(?:-h|--?host)$/;
/** In an option with its value attached, or in a connection string of keywords. */
const HOST_SETTING = /^(?:-h(?!elp|ost)=?|--?host=|(?:\w+=\S+ )*host=)(\S+)/;
const SERVER_URL = /^(?:--?[\w-]+=)?(?:jdbc:)?([a-z][\w+]*:\/\/\S+)$/i;

export function connectsToServer({ args, env }: Invocation, report: Report): void {
  for (const host of HOST_VARIABLES.flatMap((name) => env.get(name) ?? [])) report.connects(host);
  for (const [at, word] of args.entries()) {
    const address = HOST_OPTION.test(args[at - 1]?.text ?? '')
      ? word.text
      : (SERVER_URL.exec(word.text) ?? HOST_SETTING.exec(word.text))?.[1];
    // A path names a local socket.
    if (address && !/^(?:\/|file:|sqlite)/.test(address)) report.connects(withText(word, address));
  }
}
