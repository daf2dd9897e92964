/** `gatehouse demo`: a throwaway instance, whose made-up fleet works through the real API. */
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { startApi } from '#api';
import type { Service } from '#service';
import { Settings } from '#settings';
import { JobRunner } from '#worker';
import { note, present } from '../../output.js';
import { withService } from '../../server-process.js';
import { stopSignal } from '../../stop-signal.js';
import { createCompany, type VisitorKeys } from './company.js';
import { Simulation } from './simulation.js';

function welcome({ url, admin_key, approver_key, auditor_key, agent_key }: VisitorKeys & { url: string }): string {
  return `The demo is running. Open ${url}/ and sign in with a key:

  Admin     ${admin_key}
  Approver  ${approver_key}
  Auditor   ${auditor_key}

Its agents are made up: they only ask, and run nothing. To join them:

  curl ${url}/v1/decisions -H 'Authorization: Bearer ${agent_key}' -d '{"action":{"kind":"command","command":"rm -rf ./old"}}'

Ctrl-C stops the demo and deletes its data.`;
}

async function runDemo(
  command: Command,
  service: Service,
  operatorKey: string,
  stopped: Promise<unknown>,
): Promise<void> {
  const api = await startApi(service);
  const runner = new JobRunner(api.app).start();
  let simulation;
  try {
    const company = await createCompany(api.url, operatorKey);
    simulation = new Simulation(company, (error) =>
      service.telemetry.logger.warn({ err: error }, 'a made-up request failed'),
    );
    await simulation.start();
    present(command, { url: api.url, ...company.visitor }, welcome);
    await stopped;
  } finally {
    await simulation?.stop();
    await Promise.all([api.stop(), runner.stop()]);
  }
}

export function register(command: Command): void {
  command.action(async () => {
    // Closing the terminal ends a throwaway as often as Ctrl-C does, and must leave no data either.
    const stopped = Promise.race([stopSignal(), new Promise((resolve) => process.on('SIGHUP', resolve))]);
    const dataDir = await mkdtemp(join(tmpdir(), 'gatehouse-demo-'));
    const operatorKey = randomBytes(24).toString('hex');
    try {
      // Only the address is taken from the environment, so the demo can never write to a real installation's store.
      const { GATEHOUSE_HOST, GATEHOUSE_PORT = '0' } = process.env;
      const settings = new Settings({
        GATEHOUSE_HOST,
        GATEHOUSE_PORT,
        GATEHOUSE_DATA_DIR: dataDir,
        GATEHOUSE_OPERATOR_KEY: operatorKey,
        GATEHOUSE_LOG_LEVEL: 'warn',
        GATEHOUSE_SCHEDULE_INTERVAL: '30',
      });
      note('Setting up the demo…');
      await withService('gatehouse-demo', settings, (service) => runDemo(command, service, operatorKey, stopped));
    } finally {
      await rm(dataDir, { recursive: true, force: true });
    }
  });
}
