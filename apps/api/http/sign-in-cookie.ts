/** The console's cookie: out of reach of scripts, and never sent from another site. */
import type { FastifyRequest } from 'fastify';

const name = 'gatehouse_sign_in';
const pattern = new RegExp(`(?:^|;\\s*)${name}=([\\w-]+)`);

export const readSignInCookie = ({ headers }: FastifyRequest): string | undefined =>
  pattern.exec(headers.cookie ?? '')?.[1];

/** TLS ends at a proxy, so the page's own origin says whether the cookie can be `Secure`. */
export function signInCookie({ headers }: FastifyRequest, value: string, seconds: number): string {
  const secure = headers.origin?.startsWith('https:') || headers['x-forwarded-proto'] === 'https';
  return `${name}=${value}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Strict${secure ? '; Secure' : ''}`;
}
