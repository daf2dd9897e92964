/** Tells a database that cannot be reached from a statement that is wrong. */
import { Refusal } from '#contract';

/** Socket errors, and the SQLSTATE classes for connections, resources, shutdowns, time-outs and read-only standbys. */
const outageCode = /^(E[A-Z_]{4,}$|08|28|53|57|58|3D000|25006|25P03|55P03)/;
const outageMessage =
  /^(Connection terminated|Query read timeout|timeout (exceeded|expired)|Client (has encountered|was closed)|Cannot use a pool)/;

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** The statement was refused for a value in it, so nothing was committed and other values may still be. */
export const isDataError = (error: unknown): boolean => /^(22|23|54)/.test(codeOf(error));

/** A pooler lent another connection than the one on which the statement was prepared. Nothing has run. */
export const isLostStatement = (error: unknown): boolean => ['26000', '42P05'].includes(codeOf(error));

export function asRefusal(error: unknown): never {
  const code = codeOf(error);
  if (
    error instanceof Error &&
    !code.startsWith('ERR_') &&
    (outageCode.test(code) || outageMessage.test(error.message))
  ) {
    const message = 'The database cannot be reached, so nothing can be decided. Try again shortly.';
    throw new Refusal('unavailable', message, { retry_after: 1 }, { cause: error });
  }
  if (code === '22021')
    throw new Refusal('invalid', 'A value holds a NUL character, which cannot be stored or searched for.');
  throw error;
}
