/** The work that is kept off a decision's path: fetching the bundle, noticing the end of an outage, and uploading the spool. */
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle, BundleStatement, Identity } from '#contract';
import { GatehouseError, Http, isTransient } from '../http.js';
import { TimedOut } from '../timeouts.js';
import type { Transport } from '../transport.js';
import { requireCurrent, statementOf } from './bundle.js';
import { Lease } from './lease.js';
import { SessionNotes } from './session-notes.js';
import { Spool, timeOf, type SpoolEntry } from './spool.js';
import { OfflineStore } from './store.js';
import type { OfflineTerms } from './terms.js';
import { Upload } from './upload.js';

const downloadTimeout = 120_000;
const usualTimeout = 4;
const longestRefresh = 300_000;
/** Between attempts during an outage, and for how long after the agent's last call they go on. */
const retry = { pause: 1000, lasts: 600_000 };

/** Unchecked: the server does that. */
function claimOf(entry: SpoolEntry | undefined): Partial<BundleStatement> {
  try {
    return JSON.parse(entry?.bundle.statement ?? '') ?? {};
  } catch {
    return {};
  }
}

class Sync {
  private readonly store;
  private readonly http;

  constructor(
    private readonly terms: OfflineTerms,
    transport: Transport,
    private readonly onProgress: () => void,
  ) {
    this.store = new OfflineStore(terms.folder);
    this.http = new Http({ url: terms.url, key: terms.key, transport, retries: 1 });
  }

  /** Gives how many decisions it brought to the log. A bundle that is refused holds up no upload. */
  async run(): Promise<number> {
    const me = await this.identity();
    const fault = await this.refresh().catch((error: Error) => error);
    const recorded = await this.upload(me);
    new SessionNotes(this.terms.sessionsFolder).prune();
    if (fault) throw fault;
    this.store.remove('failed');
    return recorded;
  }

  /** It is also how a server that has stopped answering is tried again, while decisions are not kept waiting. */
  private async identity(): Promise<Identity> {
    const seconds = this.store.read('held')?.timeout ?? usualTimeout;
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new TimedOut()), seconds * 1000);
    try {
      return await this.http.json<Identity>('GET', '/v1/me', { signal: limit.signal, repeatable: true });
    } catch (error) {
      if (error instanceof GatehouseError && [401, 403].includes(error.status ?? 0)) this.store.drop();
      throw error;
    } finally {
      clearTimeout(timer);
      if (limit.signal.aborted) this.store.write('unreachable', { at: Date.now() });
      else this.store.remove('unreachable');
    }
  }

  private async refresh(attempts = 3): Promise<undefined> {
    const { store, terms } = this;
    const asked_at = Date.now();
    const kept = store.read('bundle')?.policy;
    const have = typeof kept === 'string' ? hash('sha256', kept) : undefined;
    const sent = await this.http
      .json<Bundle>('GET', '/v1/bundle', { query: { have }, timeout: downloadTimeout })
      .catch((error: unknown) => {
        if (error instanceof GatehouseError && [401, 403, 404].includes(error.status ?? 0)) return store.drop();
        throw error;
      });
    if (!sent) return undefined;

    const bundle = { ...sent, policy: sent.policy ?? kept ?? '' };
    const statement = statementOf(bundle, terms, bundle.public_key);
    // Read only now, since another process may have fetched a newer one meanwhile.
    const newest = store.read('held');
    if (newest && statement.issued_at < newest.issued_at && newest.asked_at > asked_at) return undefined;
    requireCurrent(statement, newest);
    const { issued_at, expires_at, version, timeout } = statement;
    const life = Date.parse(expires_at) - Date.parse(issued_at);
    const refresh_at = asked_at + Math.min(life / 4, longestRefresh);
    const { public_key } = bundle;
    store.write('bundle', bundle);
    store.write('held', { public_key, issued_at, expires_at, version, timeout, asked_at, refresh_at });
    // A live answer may have outdated it on its way.
    return store.held() || attempts === 1 ? undefined : this.refresh(attempts - 1);
  }

  /** Also what this machine's other keys of the fleet have left, since those may have ended. */
  private async upload({ tenant, key }: Identity): Promise<number> {
    const upload = new Upload(this.http, this.onProgress);
    const own = new Spool(this.terms.folder);
    await upload.empty(own, () => true);
    own.removeAbandonedDrafts();
    for (const other of this.store.others()) {
      const spool = new Spool(other.folder);
      const [first] = spool.names();
      const { tenant_id, fleet } = claimOf(first === undefined ? undefined : spool.read(first));
      if (tenant_id === tenant.id && fleet === key.fleet)
        await upload.empty(spool, (entry) => claimOf(entry).key?.id === key.id);
      spool.removeAbandonedDrafts();
      other.removeIfSpent();
    }
    return upload.recorded;
  }
}

/** Once, for somebody who waits for it. Gives how many decisions it brought to the log. */
export const syncNow = (terms: OfflineTerms, transport: Transport): Promise<number> =>
  new Sync(terms, transport, () => undefined).run();

/** Until it has worked, the server refuses, or another process takes over. */
async function retrySync(
  terms: OfflineTerms,
  transport: Transport,
  lease: Lease,
  holdsProcess: boolean,
): Promise<void> {
  const [spool, started] = [new Spool(terms.folder), Date.now()];
  const lastCall = () => Math.max(started, timeOf(spool.names().at(-1) ?? '0'));
  const renew = () => lease.take(process.pid);
  do {
    renew();
    try {
      await new Sync(terms, transport, renew).run();
      lease.release();
      // A hook that found the lease taken has counted on this process.
      if (spool.isEmpty || lease.isTaken) return;
      renew();
    } catch (error) {
      if (!isTransient(error)) throw error;
      await sleep(retry.pause * (0.5 + Math.random()), undefined, { ref: holdsProcess });
    }
  } while (lease.isOwn && Date.now() < lastCall() + retry.lasts);
}

/** In the background. A failure is noted on disk, where the status shows it. */
export async function keepSyncing(terms: OfflineTerms, transport: Transport, holdsProcess = true): Promise<void> {
  const store = new OfflineStore(terms.folder);
  const lease = new Lease(store);
  await retrySync(terms, transport, lease, holdsProcess)
    .catch(({ message }: Error) => store.write('failed', { at: Date.now(), message }))
    .finally(() => lease.release());
}
