/** Structured logs on standard error, carrying the trace id and never a recognised secret. */
import type { LoggerService } from '@nestjs/common';
import { trace } from '@opentelemetry/api';
import { pino, type Logger } from 'pino';

export type { Logger };

/** Hides the secrets in a text. */
export type Mask = (text: string) => string;

/** A driver's error can quote the row or the URL that it failed on, so only these fields are kept. */
function describeError(error: unknown, mask: Mask): unknown {
  if (!(error instanceof Error)) return mask(String(error));
  const cause = error.cause === undefined ? undefined : describeError(error.cause, mask);
  return { type: error.name, message: mask(error.message), stack: mask(error.stack ?? ''), cause };
}

export function createLogger(level: string, mask: Mask): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error) => describeError(error, mask) },
      mixin() {
        const span = trace.getActiveSpan()?.spanContext();
        return span ? { trace_id: span.traceId, span_id: span.spanId } : {};
      },
    },
    process.stderr,
  );
}

/** Nest's start-up chatter is demoted to `debug`. */
export class NestLogger implements LoggerService {
  constructor(private readonly logger: Logger) {}

  log(message: unknown): void {
    this.logger.debug(String(message));
  }

  warn(message: unknown): void {
    this.logger.warn(String(message));
  }

  error(message: unknown): void {
    this.logger.error({ err: message }, 'framework error');
  }
}
