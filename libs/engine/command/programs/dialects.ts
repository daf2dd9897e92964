/** The programs for databases, interpreters and Windows, and their rules. */
import type { Program } from '../program.js';
import { migrationPrograms } from './databases/migrations.js';
import { redis } from './databases/redis.js';
import { sqlClients } from './databases/sql-clients.js';
import { stores } from './databases/stores.js';
import { interpreters } from './interpreters.js';
import { windowsPrograms } from './windows/index.js';

export const dialectPrograms: readonly Program[] = [
  ...sqlClients,
  redis,
  ...stores,
  ...migrationPrograms,
  ...interpreters,
  ...windowsPrograms,
];
