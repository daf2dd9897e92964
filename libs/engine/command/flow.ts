/** Follows text through the pipes and files of one command. */
import type { Invocation, Word } from './invocation.js';

export class Flow {
  private readonly outputs = new Map<Invocation, Word>();

  prints(invocation: Invocation, text: Word): void {
    this.outputs.set(invocation, text);
  }

  outputOf(invocation: Invocation): Word | undefined {
    return this.outputs.get(invocation);
  }
}
