/** What issuers publish, and whether a token is theirs. Every call to one passes the SSRF guard. */
import { Injectable } from '@nestjs/common';
import * as jose from 'jose';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import type { Workload } from '#contract';
import { GuardedHttp, OutboundError } from '#outbound';
import { RefusedAttempt } from './refused-attempts.js';
import { refusalOfToken, unreachable } from './token-faults.js';

/** Never `none`, and never a shared secret, for which a public key could be passed off. */
const algorithms = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];

/** Seconds by which an issuer's clock may run ahead. */
const clockTolerance = 30;
const timeout = 8000;
const maxBytes = 512 * 1024;

/** So long can a key that its issuer has withdrawn still be believed. */
const keptFor = 60_000;
/** Anybody can send a token with an unknown key, and so cause a fetch. An issuer is asked again no sooner than this. */
const pause = 1000;

interface Published {
  readonly metadata: oidc.ServerMetadata;
  readonly keys: ReturnType<typeof jose.createRemoteJWKSet>;
}

type Expected = Pick<Workload, 'issuer' | 'audience' | 'jwks'>;

@Injectable()
export class Issuers {
  private readonly published = new LRUCache<string, Promise<Published>>({ max: 2000, ttl: 10 * keptFor });
  private readonly given = new LRUCache<string, jose.JWTVerifyGetKey>({ max: 2000 });

  constructor(private readonly http: GuardedHttp) {}

  /** For both libraries. Plain HTTP is the guard's to refuse. */
  readonly fetch = async (
    url: string,
    init: { method: string; headers: Headers | Record<string, string>; body?: unknown },
  ) => {
    const request = {
      method: init.method,
      url: new URL(url),
      headers: Object.fromEntries(new Headers(init.headers)),
      body: init.body instanceof URLSearchParams ? init.body.toString() : undefined,
    };
    const { status, headers, body } = await this.http.send({ ...request, timeout, maxBytes }, { needsTls: true });
    if (status >= 500) throw new OutboundError(`The endpoint answered ${status}.`, false);
    return new Response(body || null, { status, headers: { 'content-type': headers['content-type'] ?? '' } });
  };

  async metadata(issuer: string): Promise<oidc.ServerMetadata> {
    return (await this.discover(issuer)).metadata;
  }

  /** Reads its settings and its keys afresh. */
  async probe(issuer: string): Promise<void> {
    const { keys } = await this.load(issuer).catch(unreachable);
    await keys.reload().catch(unreachable);
  }

  /** Refuses unless the issuer signed it, for that audience, and it is valid now. The caller has compared `iss`. */
  async verify(token: string, { issuer, audience, jwks }: Expected): Promise<jose.JWTPayload> {
    const keyOf: jose.JWTVerifyGetKey = async (header, parts) => {
      if (jwks) return this.keysGiven(jwks)(header, parts);
      return (await this.discover(issuer)).keys(header, parts);
    };
    const { payload } = await verifyWithAny(token, keyOf, {
      audience,
      algorithms,
      clockTolerance,
      requiredClaims: ['exp'],
    }).catch(refusalOfToken);
    const [{ exp = 0, iat = 0 }, now] = [payload, Date.now() / 1000];
    if (exp <= now || iat > now + clockTolerance) throw new RefusedAttempt('time');
    return payload;
  }

  private keysGiven(jwks: NonNullable<Expected['jwks']>): jose.JWTVerifyGetKey {
    const id = JSON.stringify(jwks);
    const keys = this.given.get(id) ?? jose.createLocalJWKSet(jwks);
    this.given.set(id, keys);
    return keys;
  }

  private discover(issuer: string): Promise<Published> {
    const known = this.published.get(issuer);
    if (known) return known;
    const loading = this.load(issuer).catch(unreachable);
    this.published.set(issuer, loading);
    loading.catch(() => this.published.set(issuer, loading, { ttl: pause }));
    return loading;
  }

  private async load(issuer: string): Promise<Published> {
    const options = { [oidc.customFetch]: this.fetch, execute: [oidc.allowInsecureRequests] };
    const metadata = (
      await oidc.discovery(new URL(issuer), 'gatehouse', undefined, undefined, options)
    ).serverMetadata();
    if (!metadata.jwks_uri) throw new Error('Its settings name no jwks_uri.');
    const keys = jose.createRemoteJWKSet(new URL(metadata.jwks_uri), {
      [jose.customFetch]: this.fetch,
      cacheMaxAge: keptFor,
      cooldownDuration: pause,
    });
    return { metadata, keys };
  }
}

/** Where keys have no ids, several may fit a token, and jose leaves it to its caller to try each. */
async function verifyWithAny(token: string, keyOf: jose.JWTVerifyGetKey, options: jose.JWTVerifyOptions) {
  try {
    return await jose.jwtVerify(token, keyOf, options);
  } catch (error) {
    if (!(error instanceof jose.errors.JWKSMultipleMatchingKeys)) throw error;
    for await (const key of error)
      if (await jose.compactVerify(token, key).catch(() => false)) return jose.jwtVerify(token, key, options);
    throw new jose.errors.JWSSignatureVerificationFailed();
  }
}
