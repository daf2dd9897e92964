/** A tenant with a key of each role but `author`, speaking plain HTTP as any outside program would. */
import { createClient } from '#client';

export class Api {
  constructor(
    readonly url: string,
    readonly key?: string,
    readonly id?: string,
  ) {}

  /** The typed client, with this key. */
  get client() {
    return createClient({ url: this.url, key: this.key });
  }

  /** The same key at another replica. */
  at({ url }: { url: string }) {
    return new Api(url, this.key, this.id);
  }

  /** A string or Buffer body is sent as it is. */
  async request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(this.url + path, {
      method,
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined || typeof body === 'string' || body instanceof Buffer ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json\b/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson && text ? JSON.parse(text) : undefined,
    };
  }

  /** The body of an answer that must be a success. */
  async ok(method: string, path: string, body?: unknown) {
    const answer = await this.request(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body;
  }

  /** A live decision on a command, or on any action. */
  decide(action: string | object, more: object = {}) {
    return this.ok('POST', '/v1/decisions', requestFor(action, more));
  }

  evaluate(action: string | object, more: object = {}) {
    return this.ok('POST', '/v1/evaluations', requestFor(action, more));
  }

  /** On a decision, or on the call that `more` names. */
  report({ id }: { id?: string }, status: string, more: object = {}) {
    return this.ok('POST', '/v1/outcomes', { decision_id: id, status, ...more });
  }

  answer({ approval }: { approval: { id: string } }, choice: string, more: object = {}) {
    return this.request('POST', `/v1/approvals/${approval.id}/answer`, { choice, ...more });
  }

  /** The whole log, or all events of one type or family. */
  async events(type?: string) {
    const events = [];
    for (let after = '0'; after !== null;) {
      const page = await this.ok('GET', `/v1/events?limit=1000&after=${after}${type ? `&type=${type}` : ''}`);
      events.push(...page.items);
      after = page.next;
    }
    return events;
  }
}

export const requestFor = (action: string | object, more: object = {}) => ({
  action: typeof action === 'string' ? { kind: 'command', command: action } : action,
  ...more,
});

export async function createTenant(operator: Api, name = 'acme') {
  const { id, admin_key } = await operator.ok('POST', '/v1/tenants', { name });
  const admin = new Api(operator.url, admin_key);
  const key = async (terms: { role: string; name?: string; [term: string]: unknown }) => {
    const issued = await admin.ok('POST', '/v1/keys', { name: terms.role, ...terms });
    return new Api(operator.url, issued.key, issued.id);
  };
  return {
    id: id as string,
    admin,
    agent: await key({ role: 'agent' }),
    approver: await key({ role: 'approver' }),
    auditor: await key({ role: 'auditor' }),
    key,
    publish: (source: string, { fleet, files }: { fleet?: string; files?: Record<string, string> } = {}) =>
      admin.ok('PUT', fleet ? `/v1/fleets/${fleet}/policy` : '/v1/policy', { source, files }),
  };
}

export type Tenant = Awaited<ReturnType<typeof createTenant>>;
