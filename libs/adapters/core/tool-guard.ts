/** What all the adapters do around a tool call: decide it, wait for a person if need be, and report how it ended. */
import { setMaxListeners } from 'node:events';
import { join, resolve } from 'node:path';
import type { Client } from '#client';
import type { Action } from '#contract';
import { folderFrom } from '#files';
import {
  callKeyOf,
  decideCall,
  detailsOf,
  ending,
  failureReason,
  forAnyServer,
  Gathering,
  noteCallEnd,
  orNothing,
  sessionOf,
  skipped,
  valueAt,
  type Ending,
} from '#hosts/calls';
import { actionsOf, fieldsOf, type ToolCall } from './call-actions.js';
import { CallDecisions } from './call-decisions.js';
import { clientFromEnvironment } from './connection.js';
import type { AdapterOptions } from './options.js';

export interface Permit {
  readonly refusal?: undefined;
  /** Reports, in the background, how the tool ended. A command's result may hold its exit code. */
  end(hasFailed: boolean, result?: unknown): void;
}

export interface Refusal {
  /** For the model to read. */
  readonly refusal: string;
}

/** The hook's, which agents may not change. */
const stateFolder = (): string => join(folderFrom('XDG_CONFIG_HOME', '.config'), 'gatehouse');

const exitCodeIn = (result: unknown): unknown => valueAt(result, 'exitCode') ?? valueAt(result, 'exit_code');

export class ToolGuard {
  private readonly client: Client;

  /** `sdk` is the server's name in a `tool` action. */
  constructor(
    private readonly sdk: string,
    private readonly options: AdapterOptions,
  ) {
    this.client = forAnyServer(options.client ?? clientFromEnvironment(sdk));
  }

  /** Throws unless the user has accepted that these tools run without a verdict. */
  requireAccepted(unguardable: readonly string[]): void {
    const names = unguardable.filter((name) => !this.options.allowUnguarded?.includes(name));
    if (names.length > 0)
      throw new Error(
        `Gatehouse cannot stop calls of ${names.join(', ')}. Take out each such tool, or accept that with the option allowUnguarded: ${JSON.stringify(names)}.`,
      );
  }

  /** It never rejects: whatever goes wrong is a refusal. */
  async check(given: ToolCall): Promise<Permit | Refusal> {
    const decisions = new CallDecisions(this.client);
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, given.signal ?? []].flat());
    setMaxListeners(0, signal);
    const answer = await this.decide(this.completed(given), decisions, signal).catch((error: unknown) => ({
      refusal: failureReason(error),
    }));
    over.abort();
    if (answer.refusal !== undefined) void decisions.report(skipped);
    return answer;
  }

  /** For an SDK that tells of a call's end apart from its start, and may have changed the call in between. */
  reportEnd(given: ToolCall, how: Ending, asRun: (actions: Action[]) => Action[], took?: number): void {
    const call = this.completed(given);
    const { id, session, place } = call;
    if (place) noteCallEnd({ stateFolder: stateFolder(), session, call: callKeyOf({ tool_use_id: id }) }, took);
    const actions = orNothing(() => asRun(this.actionsOf(call)));
    void this.client.report({ ...how, call_id: id, session, actions, agent: this.options.agent });
  }

  private completed(call: ToolCall): ToolCall {
    const { session = call.session, cwd } = this.options;
    const place = call.place ?? (cwd === undefined ? undefined : { cwd: resolve(cwd), root: resolve(cwd) });
    return { ...call, place, session: sessionOf({ session_id: session }) };
  }

  private actionsOf(call: ToolCall): Action[] {
    const { tools = {} } = this.options;
    return actionsOf(call, this.sdk, Object.hasOwn(tools, call.name) ? tools[call.name] : undefined);
  }

  private async decide(call: ToolCall, decisions: CallDecisions, signal: AbortSignal): Promise<Permit | Refusal> {
    const { agent, requested_by, unattended, env_type, context } = this.options;
    const { session, place } = call;
    const actions = this.actionsOf(call);
    const payload = { tool_use_id: call.id, tool_input: orNothing(() => fieldsOf(call)) };
    const gathering =
      place &&
      new Gathering({ ...place, roots: [place.root], session, stateFolder: stateFolder(), call: callKeyOf(payload) });
    const gathered = (await gathering?.requestsFor(actions)) ?? actions.map((action) => ({ action, context }));
    const requests = gathered.map((each) => (context ? { ...each, context: { ...each.context, ...context } } : each));

    const answer = await decideCall(
      {
        agent,
        requested_by,
        unattended,
        env_type,
        session,
        ...detailsOf(payload, actions),
        requests,
        hostCanAsk: false,
      },
      { client: decisions.recording(this.options, signal), signal },
    );
    if (answer.verdict !== 'allow') return { refusal: answer.reason };
    await gathering?.start();
    signal.throwIfAborted();
    return {
      end(hasFailed, result) {
        gathering?.end();
        void decisions.report(ending(hasFailed, actions[0]?.kind === 'command' ? exitCodeIn(result) : undefined));
      },
    };
  }
}
