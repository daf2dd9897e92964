/** Smart mode: a model may clear a low-risk command for one run. Anything else goes to a person. */
import { Injectable } from '@nestjs/common';
import type { OpenFinding, PolicySpec } from '#engine';
import { Settings } from '#settings';
import { Telemetry } from '#telemetry';
import type { DecisionRecord } from '../events.js';
import type { Ruling } from '../judge.js';
import { askModel } from './model.js';

/** A model that saw only part of a command could not vouch for it. */
const maxCommandLength = 8192;
const maxInFlight = 64;

/** What a tenant itself said to ask about stays with people, except `default: ask` under the same layer's `smart`. */
function mayClear({ finding, grantable }: OpenFinding, { mode }: PolicySpec['approvals']): boolean {
  if (!grantable || finding.category === 'instructions' || finding.category === 'opaque') return false;
  if (finding.rule === 'policy.default') return finding.source !== 'org' || mode.source === 'org';
  return finding.source === 'builtin';
}

@Injectable()
export class Reviewer {
  private inFlight = 0;

  constructor(
    private readonly settings: Settings,
    private readonly telemetry: Telemetry,
  ) {}

  /** What the review changes in the record of an `ask`; nothing if the model has no say. */
  async review({ outcome, active }: Ruling): Promise<Partial<DecisionRecord>> {
    const { model } = this.settings;
    const { approvals } = active.spec;
    const { action } = outcome.request;
    if (!model || approvals.mode.value !== 'smart' || outcome.step !== 'ask' || this.inFlight >= maxInFlight) return {};
    if (action.kind !== 'command' || action.command.length > maxCommandLength) return {};
    if (!outcome.open.every((open) => mayClear(open, approvals))) return {};

    this.inFlight++;
    const flagged = outcome.open.map(({ finding }) => finding.reason);
    const review = await this.telemetry
      .span('review', {}, () => askModel(model, action, flagged))
      .finally(() => this.inFlight--);
    if (review.risk !== 'low') return { review };
    return {
      review,
      verdict: 'allow',
      step: 'model',
      reason: `Allowed for this run: ${review.model} rated it low risk. ${review.assessment}`.trim(),
    };
  }
}
