/** `gatehouse offline`: whether this machine's agents could go on through an outage. */
import type { Command } from 'commander';
import { nodeTransport } from '#client/network';
import type { OfflineStatus } from '#client/node';
import { keepSyncing } from '#client/offline-sync';
import { connect } from '../connection.js';
import { termsVariable } from '../detached-sync.js';
import { aligned, present } from '../output.js';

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

export function register(offline: Command): void {
  offline
    .command('status', { isDefault: true })
    .description('say how long the bundle lasts and what waits for its upload, without asking the server')
    .action(async (_, command: Command) => present(command, await connect('agent').offline.status(), statusText));
  offline
    .command('sync')
    .description('fetch the bundle and upload the spool now, as at the start or the end of a job')
    .action(async (_, command: Command) => {
      const client = connect('agent');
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
  offline
    .command('keep-syncing', { hidden: true })
    .action(() => keepSyncing(JSON.parse(process.env[termsVariable] ?? ''), nodeTransport({})));
}
