/** `gatehouse migrate --from-embedded`: moves a pilot into Postgres, and says what is left to do. */
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { verifyCopy } from '#compliance';
import { maskText } from '#engine';
import { moveStore } from '#platform';
import { Settings } from '#settings';
import { createLogger } from '#telemetry';
import { present, table } from '../../output.js';

function nextSteps(folder: string, { secretKey, operatorKey }: Settings): string[] {
  return [
    secretKey
      ? 'Keep GATEHOUSE_SECRET_KEY with your backups: the root key is now encrypted with it.'
      : 'Set GATEHOUSE_SECRET_KEY. Until a process starts with it, the database holds the root key unencrypted.',
    ...(operatorKey ? [] : ['Set GATEHOUSE_OPERATOR_KEY, to manage tenants. No store holds that key, so choose any.']),
    'Start "gatehouse serve" with these settings. Every API key works as before, also those in a saved profile.',
    'If the address changes, run "gatehouse login URL" with the same keys, give agents the new one, and add Slack and Telegram channels again.',
    `Keep ${folder} as a backup, but do not serve it again: its logs would part from these, and its jobs would run twice.`,
  ];
}

export async function moveEmbedded(command: Command, given: string): Promise<void> {
  if (!given.trim()) throw new Error("--from-embedded: expected the embedded store's folder, such as .gatehouse.");
  const folder = resolve(given);
  const settings = new Settings(process.env);
  const logger = createLogger(settings.logLevel, maskText);
  for (const warning of settings.warnings) logger.warn(warning);

  const { applied, rows, tenants } = await moveStore(folder, settings, logger, verifyCopy);
  present(command, { applied, moved: { from: folder, rows, tenants } }, () =>
    [
      `Moved ${tenants.length} tenant(s), ${rows} rows in all, from ${folder}. Every hash chain verifies in Postgres.`,
      '',
      table(tenants, { TENANT: 'id', EVENTS: 'events', 'LAST HASH': 'last_hash' }),
      '',
      'Next:',
      ...nextSteps(folder, settings).map((step, index) => `  ${index + 1}. ${step}`),
    ].join('\n'),
  );
}
