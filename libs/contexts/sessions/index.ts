/** What agents' sessions remember of their earlier decisions. */
export { forgetNotes } from './projection.js';
export { SessionNotes, type Session } from './session-notes.js';
export { SessionsModule } from './sessions.module.js';
