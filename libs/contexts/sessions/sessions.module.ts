/** Wires up sessions. */
import { Module } from '@nestjs/common';
import { EventLog } from '#platform';
import { sessionsProjection } from './projection.js';
import { SessionNotes } from './session-notes.js';

@Module({ providers: [SessionNotes], exports: [SessionNotes] })
export class SessionsModule {
  constructor(log: EventLog) {
    log.project(sessionsProjection);
  }
}
