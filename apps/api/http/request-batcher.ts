/**
 * Requests that arrive in one turn of the event loop set off together, and so pass each stage one after another while
 * its code is still in the processor's caches. There is no timer: a lone request goes on in the same turn.
 */
export class RequestBatcher {
  private waiting: (() => void)[] = [];
  private turnEnd: NodeJS.Immediate | undefined;

  /** Once `size` requests wait they do not wait for the rest, so that their commit overlaps the work on the next. */
  constructor(private readonly size: number) {}

  join(go: () => void): void {
    if (this.waiting.push(go) >= this.size) this.release();
    else this.turnEnd ??= setImmediate(() => this.release());
  }

  private release(): void {
    const leaving = this.waiting;
    clearImmediate(this.turnEnd);
    this.waiting = [];
    this.turnEnd = undefined;
    for (const go of leaving) go();
  }
}
