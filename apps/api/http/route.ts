/** What a route declares: who may call it, and what it answers. One that declares nothing is refused. */
import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  Param,
  UseGuards,
  type ExecutionContext,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiExtension, ApiHeader, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { ProblemDocument, Refusal, Role } from '#contract';
import type { Principal } from '#tenancy';
import { IdempotencyGuard } from './idempotency.js';

export type Access = 'public' | readonly (Role | 'operator')[];

interface RouteBehaviour {
  /** Its handler commits under a fence that checks the key and the epoch, so the key may come from the cache. */
  readonly fenced?: boolean;
  /** It takes no key, and reads the tenant named in its path, so its callers are limited by address. */
  readonly callback?: boolean;
  /** It takes no key either, and lets a person or a workload get one. */
  readonly anonymous?: 'sign-in' | 'exchange';
  /** Its requests are counted apart from all others, so that they never use up a key's or a tenant's decisions. */
  readonly ownRate?: boolean;
  /** It is served while the tenant is suspended, and then takes no CSRF token, since none can be got. */
  readonly signsOut?: boolean;
  /** In bytes, in place of the default. */
  readonly bodyLimit?: number;
  /** How many values its JSON may hold, in place of the default. */
  readonly maxValues?: number;
  /** The body arrives as a Buffer, for checking a signature or for parsing in a thread. */
  readonly rawBody?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig extends RouteBehaviour {
    readonly access?: Access;
  }
  interface FastifyRequest {
    principal: Principal | null;
  }
}

interface RouteOptions extends RouteBehaviour {
  /** `any` is any key of a tenant. An admin may do whatever an approver, an auditor or an author may. */
  readonly allow: 'public' | 'operator' | 'any' | Role | readonly Role[];
  readonly summary: string;
  readonly returns?: z.ZodType;
  /** 200 with `returns`, and 204 without. */
  readonly status?: number;
  /** Its handler runs in `IdempotencyStore.transact`, so a retry with the same `Idempotency-Key` does nothing twice. */
  readonly idempotent?: boolean;
}

const belowAdmin = new Set<string>(['approver', 'auditor', 'author']);

function accessOf(allow: RouteOptions['allow']): Access {
  if (allow === 'public') return allow;
  if (allow === 'any') return Role.options;
  const named = [allow].flat();
  return named.some((role) => belowAdmin.has(role)) ? [...new Set([...named, 'admin' as const])] : named;
}

/** Every role but an agent's. */
export const people = ['approver', 'auditor', 'author', 'developer'] as const;

export const idempotencyHeader = {
  name: 'idempotency-key',
  required: false,
  description: 'A retry within 24 hours is not carried out again.',
};

export function Route({
  allow,
  summary,
  returns,
  status = returns ? 200 : 204,
  idempotent,
  ...behaviour
}: RouteOptions): MethodDecorator {
  const access = accessOf(allow);
  return applyDecorators(
    RouteConfig({ access, ...behaviour }),
    HttpCode(status),
    ApiOperation({ summary, description: access === 'public' ? undefined : `Roles: ${access.join(', ')}.` }),
    ApiExtension('x-roles', access),
    ApiResponse({ status, description: summary, ...(returns && { standardSchema: returns }) }),
    ApiResponse({ status: 'default', description: 'An RFC 9457 problem document.', standardSchema: ProblemDocument }),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
    ...(idempotent ? [ApiHeader(idempotencyHeader), UseGuards(IdempotencyGuard)] : []),
  );
}

/** The authenticated principal. */
export const Who = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().principal,
);

const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A path parameter that holds an id. Anything that is not one names nothing. */
export const Id = (name = 'id'): ParameterDecorator =>
  Param(name, {
    transform(value: string) {
      if (!uuid.test(value)) throw new Refusal('not-found', 'There is nothing with this id.');
      return value.toLowerCase();
    },
  });
