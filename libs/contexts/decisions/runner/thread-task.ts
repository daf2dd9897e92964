/** The entry of a thread that takes costly requests. */
import { constants, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { Refusal } from '#contract';
import { PolicyReceiver, type Shipment } from './policy-transfer.js';
import { attempt, type Input, type Output, type TaskName, type Timed } from './tasks.js';

export interface Errand<Name extends TaskName = TaskName> {
  readonly name: Name;
  readonly input: Input<Name>;
  readonly effort: number;
  readonly policy: Shipment;
}

/** An error loses its class on the way between threads, so a refusal travels as its parts. */
export type Reply<Name extends TaskName = TaskName> =
  | { readonly timed: Timed<Output<Name>> | undefined }
  | { readonly refusal: Pick<Refusal, 'kind' | 'message' | 'members'> };

const policies = new PolicyReceiver();

function perform({ name, input, effort, policy }: Errand): Reply {
  try {
    return { timed: attempt(policies.receive(policy), name, input, effort) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { kind, message, members } = error;
    return { refusal: { kind, message, members } };
  }
}

// On Linux a priority belongs to one thread; elsewhere this would slow the whole process.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
parentPort?.on('message', (errand: Errand) => parentPort?.postMessage(perform(errand)));
