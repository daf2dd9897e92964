/** Small web servers that hand out every file under a folder. */
import { literal, type Invocation, type Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { THIS_MACHINE } from '../../sent-secrets.js';
import { criticalFolder } from '../../system-paths.js';
import { inspectUnknown } from '../../unknown-programs.js';

const PRIVATE_FOLDER = /^(?:~|\/root|\/(?:home|Users)\/[^/]+)\/(?:\.(?:ssh|aws|config|gnupg|kube)|Documents|Desktop)$/;
const PORT = /^\d+$/;

/** Without a folder it serves the current one, and without an address it listens on every interface. */
export function servesFolder(
  folder: Word | undefined,
  address: Word | undefined,
  invocation: Invocation,
  report: Report,
): void {
  const path = pathOf(folder ?? literal('.'), invocation);
  if (!criticalFolder(path, false) && !PRIVATE_FOLDER.test(path)) return;
  const host = address?.text.replace(/^\w+:\/\//, '').replace(/(?<!:):\d+$/, '') ?? '';
  if (host === '::1' || (host !== '0.0.0.0' && THIS_MACHINE.test(host))) return;
  const reason = `Lets anyone on the network read every file under ${path}, keys and settings too.`;
  report.danger('network.serve-home', reason, folder && [folder]);
}

/** In `options`, the long names `directory` and `bind` mean the folder and the address. */
function fileServer(names: string, options: string, subcommand?: string): Program {
  const read = optionReader(options);
  return {
    names,
    inspect(invocation, report) {
      inspectUnknown(invocation, report);
      const given = read(invocation.args);
      if (given.has('help', 'version') || (subcommand && given.operands.shift()?.text !== subcommand)) return;
      const folder = given.value('directory') ?? given.operands.find(({ text }) => !PORT.test(text));
      servesFolder(folder, given.value('bind'), invocation, report);
    },
  };
}

export const fileServers: readonly Program[] = [
  fileServer(
    'http.server simplehttpserver rangehttpserver uploadserver updog pyftpdlib',
    'h|help d|directory= b|i|interface|bind= p|port=',
  ),
  fileServer('serve', 'h|help v|version l|listen|bind= p= c|config='),
  fileServer('http-server live-server', 'h|help v|version a|host|bind= p|port= c= e= P|proxy='),
  fileServer(
    'miniserve dufs darkhttpd simple-http-server',
    'h|help V|version i|b|interfaces|addr|ip|bind= p|port= a|auth=',
  ),
  fileServer('static-web-server webfsd', 'h|help d|r|root|directory= a|i|host|bind= p|port='),
];
