/** Logs, metrics and traces. Nothing leaves the process unless an `OTEL_*` endpoint is set. */
export { createLogger, NestLogger, type Logger } from './logger.js';
export type { AgentFactory } from './otlp.js';
export { Telemetry } from './telemetry.js';
export { contextOf, currentTraceparent } from './traceparent.js';
