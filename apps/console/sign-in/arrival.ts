/** What the address said when the console was opened: whose provider to sign in with, and why that was just refused. */
import { refusalTexts } from '#contract';

const query = new URLSearchParams(location.search);
const stored = 'gatehouse.tenant';

export const refusal: string | undefined = Object.entries(refusalTexts).find(
  ([cause]) => cause === query.get('refused'),
)?.[1];

/** A browser may forbid storage, and then only the link names the tenant. */
export function knownTenant(): string {
  try {
    return query.get('tenant') ?? localStorage.getItem(stored) ?? '';
  } catch {
    return '';
  }
}

/** Only after a sign-in, so that a stranger's link cannot choose where the next one goes. */
export function rememberTenant(id: string): void {
  try {
    localStorage.setItem(stored, id);
  } catch {
    return;
  }
}

/** The provider remembers the account that was just turned away, and would offer no other. */
const wantsOtherAccount = query.get('refused') === 'no_role';

export function signInPath(tenant: string, next: string, fleet?: string): string {
  const start = { next, ...(fleet && { fleet }), ...(wantsOtherAccount && { prompt: 'login' }) };
  return `/v1/tenants/${tenant}/sign-in?${new URLSearchParams(start)}`;
}
