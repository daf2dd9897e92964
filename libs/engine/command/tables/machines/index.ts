/** Programs that administer the machine on which they run. */
import type { Table } from '../row.js';

export const machineTables: readonly Table[] = [];
