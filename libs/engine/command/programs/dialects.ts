/** The tools for databases, interpreters and Windows, and their rules. */
import type { Rule } from '../../rule.js';
import { databaseRules } from '../sql/rules.js';
import type { Tool } from '../program.js';
import { migrationTools } from './databases/migrations.js';
import { redis } from './databases/redis.js';
import { sqlClients } from './databases/sql-clients.js';
import { stores } from './databases/stores.js';
import { interpreters } from './interpreters.js';
import { windowsTools } from './windows/index.js';
import { windowsRules } from './windows/rules.js';

export const dialectTools: readonly Tool[] = [
  ...sqlClients,
  redis,
  ...stores,
  ...migrationTools,
  ...interpreters,
  ...windowsTools,
];

export const dialectRules: readonly Rule[] = [...Object.values(databaseRules), ...Object.values(windowsRules)];
