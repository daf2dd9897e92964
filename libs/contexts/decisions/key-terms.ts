/** What an admin set on the key bounds what a request may claim. */
import { Refusal, type DecisionRequest, type EnvType, type EvaluationRequest, type Key } from '#contract';

const isIsolated = (envType: EnvType) => envType !== 'local' && envType !== 'ssh';

/** Field by field: spreading a parsed body costs several times as much, and this runs for every request. */
export function withKeyDefaults(request: EvaluationRequest, key: Key): EvaluationRequest {
  const {
    action,
    agent,
    session,
    requested_by,
    yolo,
    exhaustive,
    env_type = key.env_type,
    unattended = key.unattended,
  } = request;
  return { action, agent, session, requested_by, yolo, exhaustive, env_type, unattended };
}

/** A live request, in a backend that is judged no more loosely than its key's own. */
export function withinKeyTerms(asked: DecisionRequest, key: Key): EvaluationRequest {
  const request = withKeyDefaults(asked, key);
  const { env_type: claimed } = asked;
  if (claimed === undefined || !isIsolated(claimed)) return request;
  if (!isIsolated(key.env_type)) {
    throw new Refusal(
      'forbidden',
      `env_type: this key runs in "${key.env_type}", so it cannot claim the isolation of "${claimed}".`,
    );
  }
  // A policy's host mounts can end Docker's isolation and no other backend's, so any other would be a step up from it.
  return key.env_type === 'docker' ? { ...request, env_type: 'docker' } : request;
}
