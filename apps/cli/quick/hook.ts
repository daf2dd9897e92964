/** The entry of the hook's bundle. */
import { answerHook } from '../commands/hook/answer.js';
import { isHostName } from '../../../libs/hosts/replies.js';

const [host, ...args] = process.argv.slice(3);
if (isHostName(host)) void answerHook(host, args);
