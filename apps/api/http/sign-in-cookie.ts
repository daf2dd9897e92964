/** The console's cookies, which are out of reach of scripts. */
import type { FastifyRequest } from 'fastify';

function cookie(name: string, sameSite: 'Strict' | 'Lax') {
  const pattern = new RegExp(`(?:^|;\\s*)${name}=([\\w+/=-]+)`);
  return {
    read: ({ headers }: FastifyRequest): string | undefined => pattern.exec(headers.cookie ?? '')?.[1],
    /** TLS ends at a proxy, so the page's own address says whether the cookie can be `Secure`. */
    header(
      { headers }: FastifyRequest,
      value: string,
      seconds: number,
      { path = '/', page = headers.origin } = {},
    ): string {
      const secure = page?.startsWith('https:') || headers['x-forwarded-proto'] === 'https';
      return `${name}=${value}; Path=${path}; Max-Age=${seconds}; HttpOnly; SameSite=${sameSite}${secure ? '; Secure' : ''}`;
    },
  };
}

/** Never sent from another site. */
export const signInCookie = cookie('gatehouse_sign_in', 'Strict');

/** Ties the provider's answer to the browser that asked for it. It must come back with a redirect from that other site. */
export const attemptCookie = cookie('gatehouse_attempt', 'Lax');
