/** One key's requests: passed to the server, or answered from the bundle while that cannot be reached. */
import { existsSync } from 'node:fs';
import type { Approval, Decision } from '#contract';
import { aborted, TimedOut, withTimeout } from '../timeouts.js';
import type { Incoming, Outgoing, Transport } from '../transport.js';
import { Background } from './background.js';
import { reach, type Outage } from './reach.js';
import { offlineRoute, type OfflineRoute } from './routes.js';
import { SessionNotes } from './session-notes.js';
import { Spool } from './spool.js';
import { isUnexpired, OfflineStore, type Held } from './store.js';
import type { OfflineOptions, OfflineTerms } from './terms.js';

/** How long a request waits for the spool to be uploaded before it. */
const catchUpTime = 3000;
/** Seconds. No model delays a report, and the client gives one up after five. */
const reportTimeout = 4;
const stillUploading: Outage = { cause: 'earlier decisions are still to be uploaded' };

export class OfflineTransport {
  private readonly store;
  private readonly spool;
  private readonly sessions;
  private readonly background;
  private syncing: Promise<number> | undefined;

  constructor(
    readonly terms: OfflineTerms,
    private readonly server: Transport,
    syncElsewhere: OfflineOptions['syncElsewhere'],
  ) {
    this.store = new OfflineStore(terms.folder);
    this.spool = new Spool(terms.folder);
    this.sessions = new SessionNotes(terms.sessionsFolder);
    this.background = new Background(terms, server, syncElsewhere);
  }

  async send(url: string, request: Outgoing): Promise<Incoming> {
    const path = url.slice(this.terms.url.length);
    const route = offlineRoute(request.method, path);
    const observed = (reply: Incoming) => {
      this.background.quietly(() => this.observe(route ?? path, request, reply));
      return reply;
    };
    if (!route) return observed(await this.server(url, request));
    const reply = await this.ask(route, url, request);
    return 'cause' in reply ? this.answer(route, request, reply) : observed(reply);
  }

  /** Fetches the bundle and uploads the spool. Gives how many decisions that brought to the log. */
  async sync(): Promise<number> {
    const { syncNow } = await import('./offline-sync.js');
    const recorded = await syncNow(this.terms, this.server);
    this.background.scheduleRefresh();
    return recorded;
  }

  private held(): Held | undefined {
    return this.background.quietly(() => this.store.held());
  }

  /** Decisions wait for their upload: this key's, or at a workload's first call with it, those of its earlier keys. */
  private get isBehind(): boolean {
    const { folder, sessionsFolder } = this.terms;
    if (existsSync(folder)) return this.spool.holdsDecisions;
    return existsSync(sessionsFolder) && this.store.others().some((other) => new Spool(other.folder).holdsDecisions);
  }

  private async ask(route: OfflineRoute, url: string, request: Outgoing): Promise<Incoming | Outage> {
    const held = this.held();
    if (held && isUnexpired(held) && this.store.isUnreachable(held)) return { cause: new TimedOut().message };
    // A report must not overtake its decision, nor a decision what its session did offline.
    const isReport = route === 'POST /v1/outcomes';
    if ((isReport || route === 'POST /v1/decisions') && this.background.quietly(() => this.isBehind)) {
      const outage = isReport && held && isUnexpired(held) ? stillUploading : await this.catchUp(request, held);
      if (outage) return outage;
    }
    const terms = held && isReport ? { ...held, timeout: Math.min(held.timeout, reportTimeout) } : held;
    const reply = terms ? await reach(this.server, url, request, terms) : await this.server(url, request);
    // A report has little time here, and is then handed to a process that has more.
    if (isReport && 'cause' in reply && request.signal.aborted) throw request.signal.reason;
    return this.noted(reply);
  }

  /** Undefined if the request may go to the server now. */
  private async catchUp({ headers, signal }: Outgoing, held: Held | undefined): Promise<Outage | undefined> {
    // While the server is down, this spares each call the loading of the code that syncs.
    const probe = { method: 'GET', headers, body: undefined, signal };
    const reply = held && this.noted(await reach(this.server, `${this.terms.url}/v1/me`, probe, held));
    if (reply && 'cause' in reply) return reply;
    this.syncing ??= this.sync().finally(() => (this.syncing = undefined));
    const ended = this.syncing.catch(() => undefined);
    await withTimeout(catchUpTime, signal, (limit) => Promise.race([ended, aborted(limit)]));
    const fresh = this.held();
    return fresh && isUnexpired(fresh) && !signal.aborted && this.spool.holdsDecisions ? stillUploading : undefined;
  }

  private noted(reply: Incoming | Outage): Incoming | Outage {
    if ('cause' in reply && reply.hasTimedOut)
      this.background.quietly(() => this.store.write('unreachable', { at: Date.now() }));
    return reply;
  }

  private async answer(route: OfflineRoute, request: Outgoing, { cause }: Outage): Promise<Incoming> {
    try {
      const { answerOffline } = await import('./offline-answers.js');
      // Read again, since another call may have been refused while this one waited.
      const held = this.store.held();
      if (!held) throw new Error('The offline bundle has been dropped.');
      const text = JSON.stringify(answerOffline(this.terms, held, route, request));
      return { status: 200, statusText: 'OK', retryAfter: undefined, text };
    } catch (error) {
      throw new Error(`${cause}. ${(error as Error).message}`);
    } finally {
      this.background.quietly(() => this.background.startSync());
    }
  }

  /** What a server that can be reached says of the bundle and of the session. */
  private observe(route: string, { body = '' }: Outgoing, { status, text }: Incoming): void {
    const isShutOut = status === 403 && (route === 'POST /v1/decisions' || text.includes('"cause":"suspended"'));
    if (status === 401 || isShutOut) return this.store.drop();
    if (status !== 200 || !text.startsWith('{')) return;
    if (route === 'POST /v1/decisions') return this.follow(JSON.parse(text), body);
    if (!route.startsWith('/v1/approvals/') || !this.store.held()) return;
    const { status: ending, session }: Partial<Approval> = JSON.parse(text);
    if (session && (ending === 'denied' || ending === 'expired')) this.sessions.add(session, [{ topic: 'denied' }]);
  }

  private follow({ verdict, bundle }: Partial<Decision>, body: string): void {
    if (!verdict) return;
    if (bundle) this.store.expect(bundle.version);
    else this.store.drop();
    if (bundle?.notes) this.sessions.add(JSON.parse(body).session, bundle.notes);
    const isDue = bundle && Date.now() >= (this.store.held()?.refresh_at ?? 0);
    if (isDue || !this.spool.isEmpty) this.background.startSync();
    else if (bundle) this.background.scheduleRefresh();
  }
}
