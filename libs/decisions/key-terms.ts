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

export function refuseFalseIsolation({ env_type }: DecisionRequest, key: Key): void {
  if (env_type && isIsolated(env_type) && !isIsolated(key.env_type)) {
    throw new Refusal(
      'forbidden',
      `env_type: this key runs in "${key.env_type}", so it cannot claim the isolation of "${env_type}".`,
    );
  }
}
