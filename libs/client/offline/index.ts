/** Keeps a client working through an outage, where its fleet's policy allows that. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ClientOptions } from '../http.js';
import type { Transport } from '../transport.js';
import { OfflineTransport } from './offline-transport.js';
import { statusOf, type OfflineStatus } from './status.js';
import { checksum } from './store.js';
import type { OfflineOptions } from './terms.js';

export type { OfflineOptions, OfflineStatus };

/** Undefined for an account that has no home folder, as is common in containers. */
function defaultFolder(): string | undefined {
  try {
    return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'gatehouse', 'offline');
  } catch {
    return undefined;
  }
}

export class Offline {
  private readonly folder;
  /** For the key that was last sent. A workload's changes. */
  private current: OfflineTransport | undefined;

  constructor(
    private readonly server: Transport,
    private readonly client: Pick<ClientOptions, 'url' | 'key' | 'workload'>,
    private readonly options: OfflineOptions | false,
  ) {
    this.folder = options ? (options.folder ?? defaultFolder()) : undefined;
  }

  readonly transport: Transport = (url, request) => {
    const key = request.headers.authorization?.slice('Bearer '.length);
    return key && this.folder ? this.of(key).send(url, request) : this.server(url, request);
  };

  async sync(): Promise<number> {
    return this.latest().sync();
  }

  async status(): Promise<OfflineStatus> {
    return statusOf(this.latest().terms);
  }

  private latest(): OfflineTransport {
    const { key, workload } = this.client;
    return this.current ?? this.of(key?.trim() || (workload?.store?.read()?.key ?? ''));
  }

  private of(key: string): OfflineTransport {
    if (this.current?.terms.key === key) return this.current;
    const { folder, client, options } = this;
    if (!folder || !options) throw new Error('This client does not work offline: give createClient an offline.folder.');
    const url = client.url.trim().replace(/\/+$/, '');
    const terms = {
      url,
      key,
      folder: resolve(folder, checksum(`${url} ${key}`)),
      sessionsFolder: resolve(folder, 'sessions', checksum(`${url} ${client.key ? key : client.workload?.tenant}`)),
      signingKey: options.signingKey,
    };
    return (this.current = new OfflineTransport(terms, this.server, options.syncElsewhere));
  }
}
