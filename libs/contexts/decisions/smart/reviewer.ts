/** Smart mode: a model may clear a low-risk command for one run. Anything else goes to a person. */
import { Injectable } from '@nestjs/common';
import type { CommandAction, Review } from '#contract';
import { modelMayClear } from '#engine';
import { Settings } from '#settings';
import { Telemetry } from '#telemetry';
import type { DecisionRecord } from '../events.js';
import type { Ruling } from '../policy-evaluator.js';
import { askModel } from './model.js';

const maxInFlight = 64;

/** The reviews that one request has had, by what was flagged. It may be judged several times, but is paid for once. */
export type Reviews = Map<string, Review>;

@Injectable()
export class Reviewer {
  private inFlight = 0;

  constructor(
    private readonly settings: Settings,
    private readonly telemetry: Telemetry,
  ) {}

  /** What the review changes in the record of an `ask`; nothing if the model has no say. */
  async review({ outcome, active }: Ruling, earlier: Reviews): Promise<Partial<DecisionRecord>> {
    const { action } = outcome.request;
    if (action.kind !== 'command' || !modelMayClear(active.spec, outcome)) return {};
    const flagged = outcome.open.map(({ finding }) => finding.reason);
    const question = JSON.stringify(flagged);
    const review = earlier.get(question) ?? (await this.ask(action, flagged));
    if (!review) return {};
    earlier.set(question, review);
    if (review.risk !== 'low') return { review };
    return {
      review,
      verdict: 'allow',
      step: 'model',
      reason: `Allowed for this run: ${review.model} rated it low risk. ${review.assessment}`.trim(),
    };
  }

  private async ask(action: CommandAction, flagged: string[]): Promise<Review | undefined> {
    const { model } = this.settings;
    if (!model || this.inFlight >= maxInFlight) return undefined;
    this.inFlight++;
    return this.telemetry.span('review', {}, () => askModel(model, action, flagged)).finally(() => this.inFlight--);
  }
}
