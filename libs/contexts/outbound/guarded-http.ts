/** Calls an address that a tenant chose. The addresses that pass the SSRF guard are the ones connected to. */
import { isIP } from 'node:net';
import { checkAddress, checkUrl } from '#engine';
import { realNetwork, type Incoming, type Outgoing } from './network.js';

export class OutboundError extends Error {
  /** An address that the guard `refused` stays refused. Any other failure may pass. */
  constructor(
    message: string,
    readonly refused: boolean,
  ) {
    super(message);
  }
}

interface Terms {
  /** Plain HTTP will do only inside a range that the operator allows. */
  readonly needsTls?: boolean;
}

const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

function refuse(reason: string | undefined): void {
  if (reason) throw new OutboundError(`${reason} Only the operator can allow an internal range.`, true);
}

const isPublic = (address: string) => checkAddress(address) === undefined;
const withoutTls = () => new OutboundError('It must be an https address.', true);

export class GuardedHttp {
  /** `allowedRanges` are the operator's. No range opens a cloud metadata address. */
  constructor(
    private readonly allowedRanges: readonly string[],
    private readonly network = realNetwork,
  ) {}

  /** What can be told without DNS. Once the operator allows a range, an internal name may lead into it. */
  refuseObvious(url: URL, { needsTls }: Terms = {}): void {
    if (this.allowedRanges.length > 0 && !isIP(hostOf(url))) return;
    refuse(checkUrl(url.href, { exempt: this.allowedRanges }));
    if (needsTls && url.protocol !== 'https:' && !checkUrl(url.href)) throw withoutTls();
  }

  async send(request: Outgoing, terms: Terms = {}): Promise<Incoming> {
    const { url, timeout } = request;
    const unreachable = ({ name, code = name }: NodeJS.ErrnoException): never => {
      const what =
        name === 'AbortError' ? `did not answer within ${timeout / 1000} seconds` : `could not be reached (${code})`;
      throw new OutboundError(`The endpoint ${what}.`, false);
    };
    this.refuseObvious(url, terms);
    const addresses = await this.network.resolve(hostOf(url)).catch(unreachable);
    for (const { address } of addresses) refuse(checkAddress(address, this.allowedRanges));
    if (terms.needsTls && url.protocol !== 'https:' && addresses.some(({ address }) => isPublic(address)))
      throw withoutTls();
    return this.network.send(request, addresses).catch(unreachable);
  }
}
