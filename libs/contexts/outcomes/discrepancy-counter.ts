/** The metric of discrepancies, whoever finds them. */
import { Injectable } from '@nestjs/common';
import { DiscrepancyKind } from '#contract';
import { Telemetry } from '#telemetry';

@Injectable()
export class DiscrepancyCounter {
  private readonly counter;

  constructor({ meter }: Telemetry) {
    this.counter = meter.createCounter('gatehouse.discrepancies', {
      description: 'Calls that ran, or were decided offline, otherwise than they were allowed to, by kind.',
    });
    // An alert on an increase misses a series that starts at 1.
    for (const kind of DiscrepancyKind.options) this.add(kind, 0);
  }

  add(kind: DiscrepancyKind, count = 1): void {
    this.counter.add(count, { kind });
  }
}
