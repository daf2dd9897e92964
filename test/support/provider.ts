/** A real OpenID provider on loopback, with a sign-in page of one field, and a way to play a browser without one. */
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { afterAll, beforeAll } from 'vitest';
import { listen } from './ports.js';
import { signingKey } from './signing-key.js';
import { Api } from './tenant.js';

const loginPage = `<!doctype html><html lang="en"><title>Provider</title><link rel="icon" href="data:,">
  <form method="post"><label>Account <input name="account"></label><button>Log in</button></form></html>`;

export function createOidcProvider() {
  const clients = new Map<string, object>();
  const mock = {
    url: '',
    /** Claims by subject. */
    accounts: new Map<string, Record<string, unknown>>(),
    key: undefined as unknown as Awaited<ReturnType<typeof signingKey>>,
    /** Replaces the ID token of the next answer from the token endpoint. */
    tamper: undefined as ((idToken: string) => Promise<string>) | undefined,
    isDown: false,
    /** Registers a client, and gives the `sign_in` settings for it. */
    client(redirectUri: string, roles: object[], more: object = {}) {
      const credentials = { client_id: `gatehouse-${clients.size}`, client_secret: randomBytes(24).toString('hex') };
      clients.set(credentials.client_id, { ...credentials, redirect_uris: [redirectUri] });
      return { issuer: mock.url, ...credentials, roles, ...more };
    },
    async rotateKey() {
      mock.key = await signingKey();
      provider = createProvider();
    },
  };

  const stored = new Map<string, any>();
  const adapter = (model: string) => ({
    find: async (id: string) => (model === 'Client' ? clients.get(id) : stored.get(`${model} ${id}`)),
    findByUid: async (uid: string) => [...stored.values()].find((each) => each.kind === model && each.uid === uid),
    upsert: async (id: string, payload: object) => void stored.set(`${model} ${id}`, payload),
    consume: async (id: string) => void (stored.get(`${model} ${id}`).consumed = true),
    destroy: async (id: string) => void stored.delete(`${model} ${id}`),
    revokeByGrantId: async () => {},
  });

  function createProvider() {
    const created = new Provider(mock.url, {
      adapter,
      jwks: { keys: [mock.key.privateJwk] },
      cookies: { keys: ['only for tests'] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: Object.fromEntries(['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((name) => [name, 600])),
      claims: { email: ['email', 'email_verified'], profile: ['preferred_username', 'hasgroups'], groups: ['groups'] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...mock.accounts.get(sub) }) }),
    });
    created.use(async (context, next) => {
      await next();
      const { tamper } = mock;
      if (context.path !== '/token' || !tamper) return;
      mock.tamper = undefined;
      context.body = { ...context.body, id_token: await tamper(context.body.id_token) };
    });
    return created;
  }

  let provider: ReturnType<typeof createProvider>;
  async function logIn(request, response) {
    if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(loginPage);
    const accountId = new URLSearchParams(await text(request)).get('account')!;
    if (!mock.accounts.has(accountId))
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const server = createServer((request, response) => {
    if (mock.isDown) request.socket.destroy();
    else void (request.url!.startsWith('/interaction/') ? logIn : provider.callback())(request, response);
  });
  return Object.assign(mock, {
    async listen() {
      // Another site than the console's, so that a browser treats the cookies as it does in production.
      mock.url = `http://localhost:${await listen(server)}`;
      await mock.rotateKey();
    },
    close: () => server.close().closeAllConnections(),
  });
}

/** Listens for the whole file. */
export function useProvider() {
  const provider = createOidcProvider();
  beforeAll(() => provider.listen());
  afterAll(() => provider.close());
  return provider;
}

/** Follows redirects and keeps cookies, as far as the console's page. */
export class Visitor extends Api {
  private readonly cookies = new Map<string, string>();
  private csrfToken?: string;

  /** Goes as far as the provider's redirect back, and gives its address. */
  async visitProvider(tenantId: string, account: string, query = '') {
    for (const name of this.cookies.keys()) if (!name.startsWith('gatehouse_')) this.cookies.delete(name);
    let url = new URL(`/v1/tenants/${tenantId}/sign-in${query}`, this.url);
    while (!url.pathname.endsWith('/callback') && url.pathname !== '/')
      url = await this.follow(url, url.pathname.startsWith('/interaction/') ? `account=${account}` : undefined);
    return url;
  }

  /** Gives the cause of a refusal, or null. */
  async comeBack(callback: URL) {
    const landed = callback.pathname === '/' ? callback : await this.follow(callback);
    this.csrfToken = (await this.request('GET', '/v1/me')).body.csrf_token;
    return landed.searchParams.get('refused');
  }

  async signIn(tenantId: string, account: string, query?: string) {
    return this.comeBack(await this.visitProvider(tenantId, account, query));
  }

  /** The same cookies, in a browser of their own. */
  copy() {
    const other = new Visitor(this.url);
    for (const [name, value] of this.cookies) other.cookies.set(name, value);
    return other;
  }

  override request(method: string, path: string, body?: unknown, headers = {}) {
    return super.request(method, path, body, { cookie: this.cookie, 'x-csrf-token': this.csrfToken ?? '', ...headers });
  }

  private get cookie() {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  async follow(url: URL, form?: string) {
    const init = {
      redirect: 'manual',
      headers: { cookie: this.cookie },
      ...(form && { method: 'POST', body: form }),
    } as const;
    const response = await fetch(url, init);
    for (const [, name, value] of response.headers.getSetCookie().map((line) => /^([^=]+)=([^;]*)/.exec(line)!))
      this.cookies.set(name, value);
    const location = response.headers.get('location');
    if (!location) throw new Error(`${url.pathname} answered ${response.status}: ${await response.text()}`);
    return new URL(location, url);
  }
}
