/** `gatehouse offline keep-syncing`: the detached process's part. */
import { nodeTransport } from '#client/network';
import { keepSyncing } from '#client/offline-sync';
import { termsVariable } from '../../detached-sync.js';

export const syncAsTold = (): Promise<void> =>
  keepSyncing(JSON.parse(process.env[termsVariable] ?? ''), nodeTransport({}));
