/** Admits or refuses each request before its body is read: key or cookie, role, and rate. */
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal, rolesOf } from '#contract';
import { Settings } from '#settings';
import { KeyRotation, RateLimit, sameSecret } from '#platform';
import { Authenticator, looksLikeKey, SignIns, Suspended, type Principal } from '#tenancy';
import { networkOf } from './address.js';
import { signInCookie } from './sign-in-cookie.js';

const forbidden = (access: readonly string[], role: string) =>
  new Refusal('forbidden', `This needs the role ${access.join(' or ')}; this key's is ${role}.`);

@Injectable()
export class AccessControl {
  private readonly keyRate: RateLimit;
  private readonly tenantRate: RateLimit;
  private readonly operatorGuesses = new RateLimit(
    10,
    'Too many wrong keys have come from this address. Try again shortly.',
  );
  private readonly callbackRate = new RateLimit(500, 'This address may send 500 callbacks a second.');
  private readonly tenantCallbackRate = new RateLimit(50, 'This address may send one tenant 50 callbacks a second.');
  /** A step of a sign-in can cost a call to the provider. Many jobs may ask for keys from one address. */
  private readonly anonymousRates = {
    'sign-in': new RateLimit(100, 'This address may take 100 steps of signing in a second.'),
    exchange: new RateLimit(2000, 'This address may exchange 2,000 tokens a second.'),
  };

  constructor(
    private readonly settings: Settings,
    private readonly authenticator: Authenticator,
    private readonly signIns: SignIns,
    private readonly rotation: KeyRotation,
  ) {
    const { key, tenant } = settings.rateLimits;
    this.keyRate = new RateLimit(key, (rate) => `This key may make ${rate} requests a second.`);
    this.tenantRate = new RateLimit(tenant, (rate) => `This tenant may make ${rate} requests a second.`);
  }

  async check(request: FastifyRequest): Promise<void> {
    const { access, fenced, callback, anonymous, ownRate, signsOut } = request.routeOptions.config;
    if (callback) this.limitCallback(request);
    if (anonymous) this.anonymousRates[anonymous].take(networkOf(request));
    const isOpen = access === 'public' || request.is404;
    if (!this.rotation.isCurrent && (!isOpen || callback || anonymous)) await this.rotation.catchUp();
    if (isOpen) return;
    if (!access) throw new Refusal('forbidden', 'This route declares no role, so nobody may call it.');

    const bearer = /^bearer +(\S+) *$/i.exec(request.headers.authorization ?? '')?.[1];
    const token = bearer ?? signInCookie.read(request);
    if (!token) throw new Refusal('unauthenticated', 'Send a key as "Authorization: Bearer KEY".');
    // Any answer that tells the operator's key from a wrong one is a guess at it, so the allowance is checked first.
    const network = networkOf(request);
    const guesses =
      access.includes('operator') || !looksLikeKey(token) ? this.operatorGuesses.check(network) : undefined;
    if (guesses && this.isOperator(bearer)) {
      if (access.includes('operator')) return;
      throw forbidden(access, 'operator');
    }

    // Taken before the look-up, so that guesses sent together are all counted.
    if (guesses) guesses.tokens--;
    let principal: Principal;
    let needsCsrfToken = !bearer && request.method !== 'GET' && request.method !== 'HEAD';
    try {
      principal = await this.authenticator.authenticate(token, network, fenced);
    } catch (error) {
      if (!signsOut || !(error instanceof Suspended)) throw error;
      [principal, needsCsrfToken] = [error.principal, false];
    }
    if (guesses) guesses.tokens++;
    const held = rolesOf(principal.key);
    if (!held.some((role) => access.includes(role))) throw forbidden(access, held.join(' and '));
    if (needsCsrfToken) this.refuseForgery(request, principal);
    const allowance = ownRate ? ` ${request.routeOptions.url}` : '';
    this.keyRate.takeAt(principal.key.id + allowance, principal.limits.key_rate);
    this.tenantRate.takeAt(principal.tenantId + allowance, principal.limits.tenant_rate);
    request.principal = principal;
  }

  private limitCallback(request: FastifyRequest): void {
    const network = networkOf(request);
    const { tenant } = request.params as { tenant: string };
    this.tenantCallbackRate.take(`${tenant.toLowerCase()} ${network}`);
    this.callbackRate.take(network);
  }

  private isOperator(token: string | undefined): boolean {
    const { operatorKey } = this.settings;
    return operatorKey !== undefined && token !== undefined && sameSecret(token, operatorKey);
  }

  private refuseForgery({ headers }: FastifyRequest, principal: Principal): void {
    if (!this.signIns.isCsrfToken(principal, headers['x-csrf-token'])) {
      throw new Refusal(
        'forbidden',
        'A change made with a sign-in cookie needs the X-CSRF-Token that GET /v1/me gives.',
      );
    }
  }
}
