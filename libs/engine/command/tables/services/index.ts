/** Programs that administer a service, a cluster or an account elsewhere. */
import type { Table } from '../row.js';
import { hosting } from './hosting.js';

export const serviceTables: readonly Table[] = [hosting];
