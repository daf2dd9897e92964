/** Applies the terms of the key to its request. */
import type { EnvType, EvaluationRequest } from '#contract';
import type { KeyTerms } from '../facts.js';
import { isSandbox } from './backend.js';

/** Field by field: spreading a parsed body costs several times as much, and this runs for every request. */
export function underKeyTerms(request: EvaluationRequest, key: KeyTerms): EvaluationRequest {
  const { action, context, files, call_id, justification, agent, session, requested_by, yolo, exhaustive } = request;
  const { unattended = key.unattended } = request;
  const env_type = backendOf(request.env_type, key.env_type);
  const counted = {
    action,
    context,
    files,
    call_id,
    justification,
    agent,
    session,
    requested_by,
    yolo,
    exhaustive,
    env_type,
    unattended,
  };
  // Only a dry run has what-ifs.
  const { fleet, labels, owner, at, memory } = request;
  return (fleet ?? labels ?? owner ?? at ?? memory) === undefined
    ? counted
    : { ...counted, fleet, labels, owner, at, memory };
}

/** A request may claim less isolation than its key has, but never more. */
function backendOf(claimed: EnvType | undefined, own: EnvType | undefined): EnvType | undefined {
  if (claimed === undefined || own === undefined) return claimed ?? own;
  // A policy's host mounts can end Docker's isolation and no other sandbox's, so any other would be a step up from it.
  return isSandbox(claimed) && (!isSandbox(own) || own === 'docker') ? own : claimed;
}

/** A dry run takes each claim at its word, so it supposes a key with the terms that the request claims. */
export const claimedKey = ({ env_type, unattended, unattended_key }: EvaluationRequest): KeyTerms => ({
  env_type,
  unattended: unattended && (unattended_key ?? true),
});
