/**
 * Starts together the requests that arrive in one turn of the event loop, so that each stage of their handling runs for
 * all of them while its code is in the processor's caches. There is no timer: a lone request starts in the same turn.
 */
export class RequestBatcher {
  private readonly waiting: (() => void)[] = [];
  private scheduled: NodeJS.Immediate | undefined;

  /** A batch of `size` requests starts at once, so that its commit overlaps the work on the next batch. */
  constructor(private readonly size: number) {}

  add(start: () => void): void {
    if (this.waiting.push(start) >= this.size) this.flush();
    else this.scheduled ??= setImmediate(() => this.flush());
  }

  private flush(): void {
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
    for (const start of this.waiting.splice(0)) start();
  }
}
