/** What an `EngineThread` does with each task that it is sent. */
import { PolicyReceiver, type PolicyMessage } from './policy-transfer.js';
import { attempt, type Input, type TaskName } from './tasks.js';

export interface ThreadTask {
  readonly policy: PolicyMessage;
  readonly name: TaskName;
  readonly input: Input<TaskName>;
  readonly effort: number;
}

const policies = new PolicyReceiver();

export const perform = ({ policy, name, input, effort }: ThreadTask) =>
  attempt(policies.receive(policy), name, input, effort);
