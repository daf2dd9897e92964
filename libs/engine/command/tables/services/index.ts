/** Programs that administer a service, a cluster or an account elsewhere. */
import type { Table } from '../row.js';
import { bigClouds } from './big-clouds.js';
import { clouds } from './clouds.js';
import { cmdlets } from './cmdlets.js';
import { codeHostRows } from './code-hosts.js';
import { compute } from './compute.js';
import { containers } from './containers.js';
import { databases } from './databases.js';
import { frameworks } from './frameworks.js';
import { hosting } from './hosting.js';
import { identity } from './identity.js';
import { messages } from './messages.js';
import { orchestrators } from './orchestrators.js';
import { payments } from './payments.js';
import { provisioning } from './provisioning.js';
import { queues } from './queues.js';
import { registries } from './registries.js';
import { saas } from './saas.js';
import { secrets } from './secrets.js';
import { storage } from './storage.js';
import { tunnels } from './tunnels.js';

export const serviceTables: readonly Table[] = [
  bigClouds,
  clouds,
  cmdlets,
  codeHostRows,
  compute,
  containers,
  databases,
  frameworks,
  hosting,
  identity,
  messages,
  orchestrators,
  payments,
  provisioning,
  queues,
  registries,
  saas,
  secrets,
  storage,
  tunnels,
];
