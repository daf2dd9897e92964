/** One line of the doctor's report. */

export interface Check {
  readonly name: string;
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
}

export const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
export const warn = (name: string, detail: string): Check => ({ name, status: 'warn', detail });
export const fail = (name: string, detail: string): Check => ({ name, status: 'fail', detail });

/** For a host that skips a hook, in silence, until a person has agreed to it. */
export const noConsent = (host: string, remedy: string): Check =>
  warn(`${host} consent`, `No consent to the hook was found. ${remedy}`);

/** `work` says what it found, or throws what is wrong. */
export async function attempt(name: string, work: () => Promise<string>): Promise<Check> {
  try {
    return ok(name, await work());
  } catch (error) {
    return fail(name, (error as Error).message);
  }
}

/** A file that cannot be read fails its own check, and the others go on. */
export function checked(name: string, work: () => (Check | false)[]): Check[] {
  try {
    return work().filter((check) => check !== false);
  } catch (error) {
    return [fail(name, (error as Error).message)];
  }
}
