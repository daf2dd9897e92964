/** Puts a request's `Idempotency-Key` on its caller, for the handler to commit with its events. */
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { IdempotencyStore } from '#platform';

@Injectable()
export class IdempotencyGuard implements CanActivate {
  constructor(private readonly store: IdempotencyStore) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const { principal, method, url, body } = request;
    const key = request.headers['idempotency-key'];
    if (principal && typeof key === 'string') {
      const idempotency = this.store.identify(principal.tenantId, principal.key.id, key, [method, url, body]);
      request.principal = { ...principal, idempotency };
    }
    return true;
  }
}
