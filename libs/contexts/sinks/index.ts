/** Streams a tenant's log to its own systems: in order, at least once, from a stored cursor. */
export { ChangeSink, RetrySink } from './change-sink.js';
export { CreateSink } from './create-sink.js';
export { GetSink, ListSinks } from './read-sinks.js';
export { RemoveSink } from './remove-sink.js';
export { SinksModule } from './sinks.module.js';
export { TestSink } from './test-sink.js';
