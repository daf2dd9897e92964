/** What a limit counts a caller by. */
import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';

/** The caller's address; for IPv6 its /64, since one machine has all of that to choose from. */
export function networkOf({ ip }: Pick<FastifyRequest, 'ip'>): string {
  if (!ip?.includes(':') || !ipaddr.isValid(ip)) return ip;
  const address = ipaddr.process(ip);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
