/** The entry of the bundle that runs after a tool call. */
import { endCall, sendReport } from '../commands/hook/end-call.js';

const [subcommand, ...args] = process.argv.slice(3);
void (subcommand === 'send-report' ? sendReport() : endCall(args));
