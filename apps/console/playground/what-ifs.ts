/** Who asks, where and when: what the playground supposes, as it is typed and as a dry run takes it. */
import type { EvaluationRequest } from '#client';
import { readLabels } from '#contract';
import { isTime } from '../design/local-time.js';
import { itemsIn } from '../design/typed-lists.js';

export const blankWhatIfs = {
  agent: '',
  owner: '',
  labels: '',
  at: '',
  kube_context: '',
  cloud_profile: '',
  branch: '',
  repository: '',
  workspace: '',
  unsaved: '',
};
export type WhatIfs = typeof blankWhatIfs;

export const whatIfNames = Object.keys(blankWhatIfs) as (keyof WhatIfs)[];

/** Something typed that cannot be sent. Its message says what to write. */
export class FormProblem extends Error {}

function labelsOf(text: string) {
  try {
    return readLabels(itemsIn(text));
  } catch (error) {
    throw new FormProblem((error as Error).message);
  }
}

export function whatIfsOf(typed: WhatIfs): Pick<EvaluationRequest, 'agent' | 'owner' | 'labels' | 'at' | 'context'> {
  const given = (name: keyof WhatIfs) => typed[name].trim() || undefined;
  const at = given('at');
  if (at && !isTime(at)) throw new FormProblem('Give the time as a whole date and time of day, or leave it empty.');
  const context = {
    kube_context: given('kube_context'),
    cloud_profile: given('cloud_profile'),
    branch: given('branch'),
    repository: given('repository'),
    workspace: given('workspace'),
    unsaved: given('unsaved') ? itemsIn(typed.unsaved) : undefined,
  };
  return {
    agent: given('agent'),
    owner: given('owner'),
    labels: given('labels') ? labelsOf(typed.labels) : undefined,
    at: at && new Date(at).toISOString(),
    context: Object.values(context).some(Boolean) ? context : undefined,
  };
}
