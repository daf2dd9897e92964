/** Tells a database that cannot serve just now from a statement that is wrong. */
import { Refusal } from '#contract';

/** Socket errors, and the SQLSTATE classes for connections, resources, shutdowns, time-outs and deadlocks. */
const outageCode = /^(E[A-Z_]{4,}$|08|28|53|57|58|3D000|25P03|40P01|55P03)/;
const outageMessage =
  /^(Connection terminated|Query read timeout|timeout (exceeded|expired)|Client (has encountered|was closed)|Cannot use a pool)/;

/** A member of Postgres' error, whether or not a refusal has been wrapped around it. */
export function fieldOf(error: unknown, name: 'code' | 'message' | 'detail'): string {
  if (error instanceof Refusal) return fieldOf(error.cause, name);
  return error instanceof Error ? String(Reflect.get(error, name) ?? '') : '';
}

/** Whether one of our SQL functions raised this message. Citus does not pass on the name of a constraint. */
export const wasRaised = (error: unknown, message: string): boolean => fieldOf(error, 'message') === message;

const codeOf = (error: unknown) => fieldOf(error, 'code');

/** The statement was refused for a value in it, so nothing was committed and other values may still be. */
export const isDataError = (error: unknown): boolean => /^(22|23|54)/.test(codeOf(error));

/** A pooler lent another connection than the one on which the statement was prepared. Nothing has run. */
export const isLostStatement = (error: unknown): boolean => ['26000', '42P05'].includes(codeOf(error));

/** The wait for a lock was given up, so nothing was committed. */
export const isLockTimeout = (error: unknown): boolean => codeOf(error) === '55P03';

export const isReadOnly = (error: unknown): boolean => codeOf(error) === '25006';

export const unavailable = (reason: string, cause?: unknown): Refusal =>
  new Refusal('unavailable', `${reason} Try again shortly.`, { retry_after: 1 }, { cause });

export const isUnavailable = (error: unknown): boolean => error instanceof Refusal && error.kind === 'unavailable';

export const newerFormat = (): Refusal =>
  unavailable('A newer Gatehouse has written to this tenant, so only an upgraded replica can serve it.');

export function asRefusal(error: unknown): never {
  if (error instanceof Refusal || !(error instanceof Error)) throw error;
  const code = codeOf(error);
  if (wasRaised(error, 'a newer Gatehouse has written to this tenant')) throw newerFormat();
  if (isReadOnly(error))
    throw unavailable('The database is read-only, as a standby is, so nothing can be decided or changed.', error);
  if (code === '57014' || error.message === 'Query read timeout')
    throw unavailable('The database did not answer in time.', error);
  if (!code.startsWith('ERR_') && (outageCode.test(code) || outageMessage.test(error.message)))
    throw unavailable('The database cannot be reached, so nothing can be decided.', error);
  if (code === '22021')
    throw new Refusal('invalid', 'A value holds a NUL character, which cannot be stored or searched for.');
  throw error;
}
