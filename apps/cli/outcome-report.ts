/** Gets a report to the server from a process that is about to exit. It never fails, and keeps nobody waiting. */
import { spawn } from 'node:child_process';
import { GatehouseError, isTransient, type Client, type OutcomeReport } from '#client';
import { connect } from './connection.js';
import { pinArguments } from './pin.js';

/** Milliseconds in this process, and then in one that nobody waits for. */
const patience = { here: 200, detached: 60_000 };

async function send(client: Client, report: OutcomeReport, timeout: number): Promise<void> {
  try {
    await client.outcomes.send(report, { timeout, retries: Infinity });
  } catch (error) {
    // Actions that are too large to judge are too large to report, but it still matters that they ran.
    const isUnfit = error instanceof GatehouseError && [400, 413, 422].includes(error.status ?? 0);
    if (!isUnfit || !report.actions) throw error;
    await client.outcomes.send({ ...report, actions: undefined }, { timeout, retries: Infinity });
  }
}

function sendDetached(report: OutcomeReport): Promise<unknown> {
  const args = [...process.execArgv, process.argv[1] ?? '', 'hook', 'send-report', ...pinArguments()];
  const child = spawn(process.execPath, args, {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  child.unref();
  return new Promise((resolve) => {
    child
      .on('error', resolve)
      .stdin.on('error', resolve)
      .end(JSON.stringify(report), () => resolve(undefined));
  });
}

export async function deliverReport(client: Client, report: OutcomeReport): Promise<void> {
  await send(client, report, patience.here)
    .catch((error: unknown) => isTransient(error) && sendDetached(report))
    .catch(() => undefined);
}

/** The detached process's part. */
export const keepSending = (report: OutcomeReport): Promise<void> => send(connect('agent'), report, patience.detached);
