/** The entry of the bundle that runs after a tool call. */
import { endCall } from '../commands/hook/end-call.js';

void endCall();
