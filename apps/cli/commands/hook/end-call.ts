/** `gatehouse hook end-call HOST`: notes that a tool call has ended, and reports how. No failure of it concerns the host. */
import type { OutcomeReport } from '#client';
import {
  callerOf,
  callKeyOf,
  durationOf,
  hosts,
  noteCallEnd,
  reportOn,
  sessionOf,
  type Fields,
  type Host,
} from '#hosts';
import { connect, userAgentFor } from '../../connection.js';
import { agentOnThisMachine } from '../../identity.js';
import { deliverReport, keepSending } from '../../outcome-report.js';
import { configFolder } from '../../profile.js';
import { optionsOf } from './options.js';
import { secureEnvironment } from './redirection.js';
import { readPayload, startOfProcess } from './stdio.js';

async function report(named: Host, payload: Fields, agent?: string): Promise<void> {
  const { host } = callerOf(named, payload);
  secureEnvironment([named, host], payload);
  const outcome = reportOn(host, payload, configFolder());
  if (!outcome) return;
  const client = connect('agent', { userAgent: userAgentFor(host.name) });
  await deliverReport(client, { ...outcome, agent: agent || agentOnThisMachine(host.name) });
}

/** Without a host the call cannot be read, so its end is only noted on this machine. */
export async function noteEnd(host: Host | undefined, payload: Fields, agent?: string): Promise<void> {
  noteCallEnd(
    { stateFolder: configFolder(), session: sessionOf(payload), call: callKeyOf(payload), at: startOfProcess() },
    durationOf(payload),
  );
  if (host) await report(host, payload, agent).catch(() => undefined);
}

export async function endCall([name, ...args]: readonly string[]): Promise<void> {
  const host = hosts.find((each) => each.name === name);
  await readPayload()
    .then((payload) => noteEnd(host, payload, optionsOf(args).agent))
    .catch(() => undefined);
  // A look-up of the server's name may still be going, and cannot be cancelled.
  process.stdout.on('error', () => process.exit(0)).write('{}\n', () => process.exit(0));
}

/** `gatehouse hook send-report`, which is started for a report that the server did not take at once. */
export const sendReport = async (): Promise<void> => keepSending((await readPayload()) as OutcomeReport);
