/** Judges a command under the default policy with a few settings changed. */
import type { CommandAction, DecisionRequest } from '#contract';
import { defaultPolicySpec, decide, preparePolicy, type ApprovalsSpec, type Facts, type GuardsSpec } from '#engine';

export const org = <const T>(value: T) => ({ value, source: 'org' });
export const fleet = <const T>(value: T) => ({ value, source: 'fleet:ci' });

export const policyWith = (approvals: Partial<ApprovalsSpec> = {}, guards: Partial<GuardsSpec> = {}) =>
  preparePolicy({
    approvals: { ...defaultPolicySpec.approvals, ...approvals },
    guards: { ...defaultPolicySpec.guards, ...guards },
  });

export interface Setting
  extends Partial<ApprovalsSpec>, Omit<DecisionRequest, 'action'>, Pick<CommandAction, 'cwd' | 'shell'> {
  guards?: Partial<GuardsSpec>;
  facts?: Facts;
}

export function judge(command: string, setting: Setting = {}) {
  const { guards, facts, cwd, shell, env_type, unattended, yolo, ...approvals } = setting;
  const request = { action: { kind: 'command', command, cwd, shell }, env_type, unattended, yolo } as const;
  return decide(policyWith(approvals, guards), request, facts);
}

/** Judges `command` after a person has answered "always" to `approved`. */
export function judgeAfterApproving(approved: string, command: string) {
  const granted = judge(approved).open.map(({ grantable }) => JSON.stringify(grantable));
  const grants = judge(command)
    .grantCandidates()
    .filter(({ grantable }) => granted.includes(JSON.stringify(grantable)))
    .map(({ finding, position }) => ({ id: 'grant-1', finding, position }));
  return judge(command, { facts: { grants } });
}
