/** Several API processes behind one port. This is the primary's side, which loads none of the service. */
export { usableCores } from './cores.js';
export { primary } from './primary-link.js';
export { Supervisor } from './supervisor.js';
