/** The addresses at which browsers reach this server. */
import type { FastifyRequest } from 'fastify';
import type { Settings } from '#settings';

/** A forged `Host` gains nothing: a provider sends codes only to an address that was registered with it. */
const publicUrl = ({ protocol, host }: FastifyRequest, settings: Settings): string =>
  settings.publicUrl ?? `${protocol}://${host}`;

export const signInUrl = (request: FastifyRequest, settings: Settings, tenantId: string): string =>
  `${publicUrl(request, settings)}/v1/tenants/${tenantId}/sign-in`;

/** Each tenant has its own, so that one tenant's provider cannot be sent a code that another's issued. */
export const redirectUri = (request: FastifyRequest, settings: Settings, tenantId: string): string =>
  `${signInUrl(request, settings, tenantId)}/callback`;
