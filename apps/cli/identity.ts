/** Who a request says that it is from. These are labels for people and for the log; only the key is proof. */
import { hostname } from 'node:os';
import { account } from '#files';
import { readProfile } from './profile.js';

function signedInPerson(): string | undefined {
  try {
    const profile = readProfile();
    return (profile?.sign_in ?? profile)?.person;
  } catch {
    // With both variables set, a broken profile stops nothing.
    return undefined;
  }
}

/**
 * The person behind the agent, as `approvals.allow_self_approval` compares them with an approver. The account comes
 * from the system and not from `USER`, which a project can set.
 */
export const requester = (namedByHost?: string): string | undefined =>
  signedInPerson() ?? namedByHost ?? account()?.username;

export const machineName = (): string => hostname().split('.')[0] ?? '';

/** Tells one copy of a coding agent from the others in its fleet. */
export const agentOnThisMachine = (program: string): string => `${program}@${machineName()}`;
