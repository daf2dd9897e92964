/** The entry of the hook's bundle. */
import { hostNamed } from '#hosts';
import { answerHook } from '../commands/hook/answer.js';

const [name = '', ...args] = process.argv.slice(3);
void answerHook(hostNamed(name), args);
