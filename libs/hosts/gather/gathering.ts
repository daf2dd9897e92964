/** What the hooks, `run` and the MCP proxy find out on this machine about one call. A failure here only means that less is sent. */
import type { Action, DecisionRequest, RequestContext } from '#contract';
import { cloudContext, mayUseCloud } from './cloud.js';
import { onDisk, orNothing } from './disk.js';
import { nothingIsOwn, type Gathered, type Inquiry } from './inquiry.js';
import { journalFile, note, type CallStart } from './own-work/journal.js';
import { contextOf, placeOf, type Place } from './place.js';
import { isPlain } from './plain-actions.js';

export interface GatherOptions {
  /** For an action that names no folder. */
  readonly cwd: string;
  /** The project's, if the host names any. */
  readonly roots?: readonly string[];
  readonly session: string | undefined;
  /** Where a session's journal is kept. The agent must not be able to change it. */
  readonly stateFolder: string;
  /** Tells this call from the others of its session that may be running. */
  readonly call: string;
  /** When the call arrived, if not just now. */
  readonly at?: number;
  readonly sendsFiles?: boolean;
}

export type GatheredRequest = Pick<DecisionRequest, 'action' | 'context' | 'files'>;

/** Milliseconds, for all the actions of a call. */
const timeAllowed = 2000;
const longestValue = 1024;

export const sendsFilesByDefault = (): boolean =>
  !/^(?:0|false|no|off)$/i.test(process.env.GATEHOUSE_SEND_FILES?.trim() ?? '');

/** The server would refuse the whole request for one value that is too long. */
function fitted(context: RequestContext): RequestContext | undefined {
  const entries = Object.entries(context).flatMap(([name, value]) => {
    if (typeof value !== 'string') return value ? [[name, value.filter((path) => path.length <= 4096)]] : [];
    return [[name, value.slice(0, name === 'workspace' ? 4096 : longestValue).toWellFormed()]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function noteCallEnd(
  { stateFolder, session, call, at = Date.now() }: Pick<GatherOptions, 'stateFolder' | 'session' | 'call' | 'at'>,
  took?: number,
): void {
  if (session) note(journalFile(stateFolder, session), { at, ends: call, took });
}

export class Gathering {
  private readonly journal: string | undefined;
  private readonly places = new Map<string, Place>();
  private readonly gathered: Gathered[] = [];

  constructor(private readonly options: GatherOptions) {
    const { stateFolder, session, at = Date.now() } = options;
    this.journal = session ? journalFile(stateFolder, session) : undefined;
    if (this.journal) note(this.journal, { at });
  }

  async requestsFor(actions: readonly Action[]): Promise<GatheredRequest[]> {
    const until = Date.now() + timeAllowed;
    const requests: GatheredRequest[] = [];
    for (const action of actions) {
      const place = this.placeOf(action);
      const sendsFiles = this.options.sendsFiles !== false && sendsFilesByDefault();
      const inquiry = { action, place, journal: this.journal, until, sendsFiles };
      const gathered = await gatherFor(inquiry, actions).catch((): Gathered => ({
        context: { ...orNothing(() => cloudContext('')), ...nothingIsOwn(place) },
      }));
      this.gathered.push(gathered);
      const context = { ...orNothing(() => contextOf(place)), ...cloudOfTool(action), ...gathered.context };
      requests.push({ action, context: fitted(context), files: gathered.files });
    }
    return requests;
  }

  /** Just before the call runs. */
  async start(): Promise<void> {
    if (!this.journal) return;
    const until = Date.now() + timeAllowed;
    const starts: CallStart[] = [];
    for (const { start } of this.gathered)
      if (start && Date.now() < until) starts.push(await start().catch(() => ({})));
    if (starts.length === 0) return;
    note(this.journal, {
      at: Date.now(),
      starts: this.options.call,
      named: Object.assign({}, ...starts.map(({ named }) => named)),
      expected: Object.assign({}, ...starts.map(({ expected }) => expected)),
      snapshot: starts.find(({ snapshot }) => snapshot)?.snapshot,
      restores: starts.some(({ restores }) => restores) || undefined,
    });
  }

  /** Once it has run. */
  end(): void {
    noteCallEnd({ ...this.options, at: Date.now() });
  }

  private placeOf(action: Action): Place {
    const { cwd, roots = [] } = this.options;
    const folder = onDisk(('cwd' in action && action.cwd) || cwd, cwd) ?? cwd;
    const place = this.places.get(folder) ?? orNothing(() => placeOf(folder, roots)) ?? { folder };
    this.places.set(folder, place);
    return place;
  }
}

function cloudOfTool(action: Action): RequestContext | undefined {
  const name = action.kind === 'tool' ? `${action.server} ${action.name.replaceAll('_', ' ')}` : '';
  return name && mayUseCloud(name) ? orNothing(() => cloudContext(name)) : undefined;
}

/** The build makes a bundle of each module that is imported here, so that a plain call loads neither. */
async function gatherFor(inquiry: Inquiry, actions: readonly Action[]): Promise<Gathered> {
  const { action } = inquiry;
  if (isPlain(action)) return {};
  if (action.kind === 'file' && action.operation === 'write')
    return (await import('./for-write.js')).gather(inquiry, action, actions);
  if (Date.now() >= inquiry.until) throw new Error('No time is left.');
  return (await import('./for-command.js')).gather(inquiry);
}
