/** A transport that answers from the fleet's bundle while the server cannot be reached, and keeps that bundle fresh. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Decision } from '#contract';
import type { ClientOptions } from '../http.js';
import { TimedOut, withTimeout } from '../timeouts.js';
import type { Incoming, Outgoing, Transport } from '../transport.js';
import { Lease } from './lease.js';
import { offlineRoute, type OfflineRoute } from './routes.js';
import { SessionNotes } from './session-notes.js';
import { Spool } from './spool.js';
import { statusOf, type OfflineStatus } from './status.js';
import { checksum, OfflineStore, type Held } from './store.js';
import { isOutage, type OfflineOptions, type OfflineTerms } from './terms.js';

export type { OfflineOptions, OfflineStatus, OfflineTerms };

/** After a sync has failed for another cause than an outage. */
const pauseAfterFailure = 30_000;

/** By folder, since a program may make a client for each request. */
const refreshTimers = new Map<string, NodeJS.Timeout>();
const warnedOf = new Set<string>();

const defaultFolder = () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'gatehouse', 'offline');

/** Several addresses give an AggregateError with no message of its own. */
const causeOf = (error: unknown): string =>
  (error instanceof AggregateError ? causeOf(error.errors[0]) : (error as Error).message).replace(/\.$/, '');

const isUnexpired = ({ expires_at }: Held): boolean => Date.now() < Date.parse(expires_at);

export class OfflineTransport {
  private readonly url;
  private readonly store;
  private readonly spool;
  /** As last sent: a workload's changes. */
  private key;

  constructor(
    private readonly server: Transport,
    { url, key, workload }: Pick<ClientOptions, 'url' | 'key' | 'workload'>,
    private readonly options: OfflineOptions,
  ) {
    this.url = String(url).trim().replace(/\/+$/, '');
    this.key = key?.trim() ?? workload?.store?.read()?.key ?? '';
    const name = checksum(`${this.url} ${key?.trim() || workload?.tenant}`);
    this.store = new OfflineStore(resolve(options.folder ?? defaultFolder(), name));
    this.spool = new Spool(this.store.folder);
  }

  readonly send: Transport = async (url, request) => {
    const key = request.headers.authorization?.slice('Bearer '.length);
    if (!key) return this.server(url, request);
    this.key = key;
    const route = offlineRoute(request.method, url.slice(this.url.length));
    const held = route && this.store.heldFor(key);
    if (!route || !held) return this.observed(route, request, await this.server(url, request));

    // A report must not reach the server before its decision.
    if (route === 'POST /v1/outcomes' && !this.spool.isEmpty && isUnexpired(held))
      return this.answer(route, request, held, 'earlier decisions are still to be uploaded');
    const reply = this.store.isUnreachable ? 'it did not answer in time' : await this.reach(route, url, request, held);
    return typeof reply === 'string' ? this.answer(route, request, held, reply) : this.observed(route, request, reply);
  };

  /** Fetches the bundle and uploads the spool. Gives how many decisions that brought to the log. */
  async sync(): Promise<number> {
    const { syncNow } = await import('./offline-sync.js');
    const recorded = await syncNow(this.terms, this.server);
    this.scheduleRefresh();
    return recorded;
  }

  status(): Promise<OfflineStatus> {
    return statusOf(this.terms);
  }

  private get terms(): OfflineTerms {
    return { url: this.url, key: this.key, folder: this.store.folder, signingKey: this.options.signingKey };
  }

  /** The server's answer, or why there is none. A quick failure gets a second try, as one replica may just have stopped. */
  private async reach(route: OfflineRoute, url: string, request: Outgoing, held: Held): Promise<Incoming | string> {
    const patience = isUnexpired(held) ? held.timeout * 1000 : Infinity;
    // By the server's clock. One that was only paused must not log a request that has since been decided here.
    const deadline = Date.now() + patience + Date.parse(held.issued_at) - held.asked_at;
    const timed = { ...request.headers, 'gatehouse-deadline': String(deadline) };
    return withTimeout(patience, request.signal, async (signal) => {
      const attempt = (headers: Outgoing['headers']) =>
        this.server(url, { ...request, headers, signal }).then(
          (reply) => (isOutage(reply.status) ? `it answered ${reply.status}` : reply),
          (error: unknown) => {
            if (!signal.aborted) return causeOf(error);
            // Its caller has given up, or will hand the report to a process that has more time.
            const isCutShort = request.signal.aborted && route === 'POST /v1/outcomes';
            if (!(signal.reason instanceof TimedOut) || isCutShort) throw error;
            this.quietly(() => this.store.noteTimeout(held.timeout));
            return signal.reason.message;
          },
        );
      const first = await attempt(timed);
      if (typeof first === 'string') return signal.aborted ? first : attempt(timed);
      // To be told so in time means that a clock has been set since the bundle came.
      return first.status === 408 ? attempt(request.headers) : first;
    });
  }

  private async answer(route: OfflineRoute, request: Outgoing, held: Held, cause: string): Promise<Incoming> {
    try {
      const { answerOffline } = await import('./offline-answers.js');
      const text = JSON.stringify(answerOffline(this.terms, held, route, request));
      return { status: 200, statusText: 'OK', retryAfter: undefined, text };
    } catch (error) {
      throw new Error(`${cause}. ${(error as Error).message}`);
    } finally {
      this.quietly(() => this.startSync());
    }
  }

  /** What a server that can be reached says of the bundle. */
  private observed(route: OfflineRoute | undefined, request: Outgoing, reply: Incoming): Incoming {
    if (reply.status === 401 || (route && reply.status === 403)) this.quietly(() => this.store.drop());
    else if (route === 'POST /v1/decisions' && reply.status === 200) this.quietly(() => this.follow(request, reply));
    return reply;
  }

  private follow({ body = '' }: Outgoing, { text }: Incoming): void {
    const { verdict, bundle }: Partial<Decision> = (text.startsWith('{') && JSON.parse(text)) || {};
    if (!verdict) return;
    let held = bundle && this.store.heldFor(this.key);
    if (!bundle) this.store.drop();
    else if (held && held.version !== bundle.version) held = void this.store.outdate();
    if (bundle?.notes) new SessionNotes(this.store.folder).add(JSON.parse(body).session, bundle.notes);
    if ((bundle && Date.now() >= (held?.refresh_at ?? 0)) || !this.spool.isEmpty) this.startSync();
    else if (held) this.scheduleRefresh();
  }

  private startSync(): void {
    const lease = new Lease(this.store);
    const failed = this.store.read('failed');
    if (lease.isTaken || (failed?.key === checksum(this.key) && Date.now() < failed.at + pauseAfterFailure)) return;
    lease.take(process.pid);
    const { syncElsewhere } = this.options;
    if (syncElsewhere) return lease.take(syncElsewhere(this.terms) ?? process.pid);
    void import('./offline-sync.js')
      .then(({ keepSyncing }) => keepSyncing(this.terms, this.server, false))
      .then(
        () => this.scheduleRefresh(),
        (error: unknown) => this.warn(error),
      );
  }

  /** So that the bundle of a program that asks nothing for a while stays fresh too. */
  private scheduleRefresh(): void {
    const { folder } = this.store;
    const held = !refreshTimers.has(folder) && this.store.heldFor(this.key);
    if (!held || !isUnexpired(held)) return;
    const refresh = () => {
      refreshTimers.delete(folder);
      if (Date.now() >= (this.store.heldFor(this.key)?.refresh_at ?? Infinity)) this.quietly(() => this.startSync());
      this.scheduleRefresh();
    };
    refreshTimers.set(folder, setTimeout(refresh, Math.max(held.refresh_at - Date.now(), 1000)).unref());
  }

  /** The server's answer stands whatever becomes of the preparations for an outage. */
  private quietly(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.warn(error);
    }
  }

  private warn(error: unknown): void {
    const { folder } = this.store;
    if (!warnedOf.has(folder))
      process.emitWarning(`Gatehouse cannot prepare for an outage in ${folder}: ${causeOf(error)}.`);
    warnedOf.add(folder);
  }
}
