/** What an agent needs to enforce the guards itself, by its fleet's policy: a value masked, and the sandbox's settings. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Sandbox } from '#contract';
import { sandboxOf } from '#engine';
import { ActivePolicies } from '#publishing';
import { defaultFleet, type Principal } from '#tenancy';
import { EngineRunner } from './runner/engine-runner.js';

/** Takes a `RedactionRequest` and gives a `Redaction`, both as JSON text. */
export class RedactValue extends Query<string> {
  constructor(
    readonly principal: Principal,
    readonly json: string,
  ) {
    super();
  }
}

@QueryHandler(RedactValue)
export class RedactValueHandler implements IQueryHandler<RedactValue> {
  constructor(
    private readonly policies: ActivePolicies,
    private readonly engine: EngineRunner,
  ) {}

  async execute({ principal: { tenantId, fleet, epoch }, json }: RedactValue): Promise<string> {
    const { policy } = await this.policies.of(tenantId, fleet ?? defaultFleet, epoch);
    return this.engine.run(tenantId, policy, 'redact', json);
  }
}

export class GetSandbox extends Query<Sandbox> {
  constructor(readonly principal: Principal) {
    super();
  }
}

@QueryHandler(GetSandbox)
export class GetSandboxHandler implements IQueryHandler<GetSandbox> {
  constructor(private readonly policies: ActivePolicies) {}

  async execute({ principal: { tenantId, fleet, epoch } }: GetSandbox): Promise<Sandbox> {
    return sandboxOf((await this.policies.of(tenantId, fleet ?? defaultFleet, epoch)).spec.guards);
  }
}
