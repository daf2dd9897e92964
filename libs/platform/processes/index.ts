/** Several API processes behind one port. This is the supervisor's side, which loads none of the service. */
export { usableCores } from './cores.js';
export { supervisor } from './supervisor-link.js';
export { Supervisor } from './supervisor.js';
