/** `gatehouse offline`: whether this machine's agents could go on through an outage. */
import { Option, type Command } from 'commander';
import type { NodeClient, OfflineStatus } from '#client/node';
import { hosts, pinEnvironment } from '#hosts';
import { connect } from '../../connection.js';
import { aligned, present } from '../../output.js';
import { pinInForce } from '../../pin.js';
import { syncAsTold } from './keep-syncing.js';

export const readinessText = ({ ready_until }: OfflineStatus): string =>
  ready_until
    ? `During an outage this machine decides by itself, until ${ready_until}.`
    : 'During an outage this machine denies everything.';

function statusText(status: OfflineStatus): string {
  const { folder, problem, waiting, rejected } = status;
  const rows = [
    ['To upload', `${waiting.decisions} decision(s), ${waiting.reports} report(s)`],
    ...(rejected > 0 ? [['Rejected', `${rejected}, kept in the folder's rejected/`]] : []),
    ...(problem ? [['Problem', problem]] : []),
    ['Folder', folder],
  ];
  return `${readinessText(status)}\n${aligned(rows)}`;
}

/** The pinned start script passes its pin, so that these commands also work on the pinned hook's state. */
function connectAgent(): NodeClient {
  const pin = pinInForce();
  if (pin && !pin.signing_key) throw new Error('The pin has no signing_key, so an outage denies. Pin the hook again.');
  if (pin) pinEnvironment(pin, hosts);
  return connect('agent');
}

export function register(offline: Command): void {
  offline.addOption(new Option('--pin <file>').hideHelp());
  offline
    .command('status', { isDefault: true })
    .description('say how long the bundle lasts and what waits for its upload, without asking the server')
    .action(async (_, command: Command) => present(command, await connectAgent().offline.status(), statusText));
  offline
    .command('sync')
    .description('fetch the bundle and upload the spool now, as at the start or the end of a job')
    .action(async (_, command: Command) => {
      const client = connectAgent();
      const uploaded = await client.offline.sync();
      const status = await client.offline.status();
      const hint = status.ready_until
        ? ''
        : '\nThere is no bundle unless the policy sets offline.max_age and the fleet is not frozen.';
      present(
        command,
        { uploaded, ...status },
        () => `Uploaded ${uploaded} decision(s).\n${statusText(status)}${hint}`,
      );
    });
  offline.command('keep-syncing', { hidden: true }).action(syncAsTold);
}
