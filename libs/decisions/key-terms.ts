/** What an admin set on the key bounds what a request may claim. */
import { Refusal, type DecisionRequest, type EnvType, type Key } from '#contract';

const isIsolated = (envType: EnvType) => envType !== 'local' && envType !== 'ssh';

export function withKeyDefaults<Request extends DecisionRequest>(request: Request, key: Key) {
  return { ...request, env_type: request.env_type ?? key.env_type, unattended: request.unattended ?? key.unattended };
}

export function refuseFalseIsolation({ env_type }: DecisionRequest, key: Key): void {
  if (env_type && isIsolated(env_type) && !isIsolated(key.env_type)) {
    throw new Refusal(
      'forbidden',
      `env_type: this key runs in "${key.env_type}", so it cannot claim the isolation of "${env_type}".`,
    );
  }
}
