/** Smart mode: gets a model's rating of a command. The engine says when one is wanted, and what it counts for. */
import { Injectable } from '@nestjs/common';
import type { CommandAction, Review } from '#contract';
import type { Outcome, Rating } from '#engine';
import { Settings } from '#settings';
import { Telemetry } from '#telemetry';
import { askModel } from './model.js';

const maxInFlight = 64;

/** Undefined if there is no model, or it is too busy. */
export type Rate = (outcome: Pick<Outcome, 'request' | 'open'>) => Promise<Rating | undefined>;

@Injectable()
export class Reviewer {
  private inFlight = 0;

  constructor(
    private readonly settings: Settings,
    private readonly telemetry: Telemetry,
  ) {}

  /** A request may be decided several times, but the model is asked about the same findings only once. */
  forOneRequest(): Rate {
    let last: { flagged: string; review?: Review } | undefined;
    return async ({ request: { action }, open }) => {
      if (action.kind !== 'command') return undefined;
      const findings = open.map(({ finding }) => finding);
      const reasons = findings.map(({ reason }) => reason);
      const flagged = JSON.stringify(reasons);
      if (!last?.review || last.flagged !== flagged) last = { flagged, review: await this.ask(action, reasons) };
      return last.review && { review: last.review, findings };
    };
  }

  private async ask(action: CommandAction, flagged: string[]): Promise<Review | undefined> {
    const { model } = this.settings;
    if (!model || this.inFlight >= maxInFlight) return undefined;
    this.inFlight++;
    return this.telemetry.span('review', {}, () => askModel(model, action, flagged)).finally(() => this.inFlight--);
  }
}
