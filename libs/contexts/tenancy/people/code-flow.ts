/** OpenID Connect's authorization code flow, with PKCE: Gatehouse's side of it as a client of one provider. */
import { Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import type { Provider } from '#contract';
import { claimsOf, type Claims } from '../identity/claims.js';
import { Issuers } from '../identity/issuers.js';
import { RefusedAttempt } from '../identity/refused-attempts.js';
import { refusalOfCode, unreachable } from '../identity/token-faults.js';
import { groupClaimsOf } from './profile.js';

/** What the browser keeps, sealed, until the provider sends it back. */
export interface Checks {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

function authenticationOf({ token_endpoint_auth_methods_supported: methods }: oidc.ServerMetadata, secret?: string) {
  if (secret === undefined) return oidc.None();
  return methods?.includes('client_secret_post') ? oidc.ClientSecretPost(secret) : oidc.ClientSecretBasic(secret);
}

@Injectable()
export class CodeFlow {
  constructor(private readonly issuers: Issuers) {}

  async begin(provider: Provider, redirectUri: string, prompt?: string): Promise<{ url: string; checks: Checks }> {
    const client = await this.clientOf(provider);
    const checks = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
    const listsGroups = client.serverMetadata().scopes_supported?.includes('groups');
    const { scopes = ['profile', 'email', ...(listsGroups ? ['groups'] : [])] } = provider;
    const parameters = {
      redirect_uri: redirectUri,
      scope: [...new Set(['openid', ...scopes])].join(' '),
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
      ...(prompt && { prompt }),
    };
    try {
      return { url: oidc.buildAuthorizationUrl(client, parameters).href, checks };
    } catch (error) {
      return unreachable(error);
    }
  }

  /** `callback` is the redirect URI, with the query that the provider added. */
  async finish(provider: Provider, secret: string | undefined, callback: URL, checks: Checks): Promise<Claims> {
    const client = await this.clientOf(provider, secret);
    const expected = { pkceCodeVerifier: checks.verifier, expectedState: checks.state, expectedNonce: checks.nonce };
    const tokens = await oidc.authorizationCodeGrant(client, callback, expected).catch(refusalOfCode);
    if (!tokens.id_token) throw new RefusedAttempt('malformed');
    // The library checks the claims, and leaves the signature to TLS.
    const payload = await this.issuers.verify(tokens.id_token, {
      issuer: provider.issuer,
      audience: provider.client_id,
    });
    const claims = claimsOf(payload);
    if (!client.serverMetadata().userinfo_endpoint || this.isWhole(provider, claims)) return claims;
    const more = await oidc.fetchUserInfo(client, tokens.access_token, payload.sub ?? '').catch(refusalOfCode);
    return new Map([...claimsOf(more), ...claims]);
  }

  /** Beside an access token, a provider may keep the groups and the address for its userinfo endpoint. */
  private isWhole(provider: Provider, claims: Claims): boolean {
    const isNamed = claims.has('email') ? claims.has('email_verified') : claims.has('preferred_username');
    return isNamed && groupClaimsOf(provider).every((name) => claims.has(name));
  }

  private async clientOf({ issuer, client_id }: Provider, secret?: string): Promise<oidc.Configuration> {
    const metadata = await this.issuers.metadata(issuer);
    const client = new oidc.Configuration(metadata, client_id, undefined, authenticationOf(metadata, secret));
    client[oidc.customFetch] = this.issuers.fetch;
    oidc.allowInsecureRequests(client);
    return client;
  }
}
