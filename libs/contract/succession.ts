/** How one signing key vouches for the next. Apart from the schemas, so that a hook can use it without loading zod. */
import type { Succession } from './integrity.js';

/** What the previous key signs, in the form of RFC 8785. */
export const successionText = ({
  previous_key,
  public_key,
  tenant_id,
}: Omit<Succession, 'kind' | 'signature'>): string =>
  JSON.stringify({ kind: 'gatehouse.succession', previous_key, public_key, tenant_id });

/** Whether `key` is one of `trusted`, or follows from one of them by the links, which come oldest first. */
export function isVouchedFor(
  key: string,
  trusted: readonly string[],
  links: readonly Succession[],
  isSigned: (text: string, signature: string, publicKey: string) => boolean,
): boolean {
  const known = new Set(trusted);
  for (const link of links) {
    if (known.has(key)) break;
    if (known.has(link.previous_key) && isSigned(successionText(link), link.signature, link.previous_key))
      known.add(link.public_key);
  }
  return known.has(key);
}
