/** One line of the doctor's report. */

export interface Check {
  readonly name: string;
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
}

/** `work` says what it found, or throws what is wrong. */
export async function attempt(name: string, work: () => Promise<string>): Promise<Check> {
  try {
    return { name, status: 'ok', detail: await work() };
  } catch (error) {
    return { name, status: 'fail', detail: (error as Error).message };
  }
}

/** A file that cannot be read fails its own check, and the others go on. */
export function checked(name: string, work: () => Check[]): Check[] {
  try {
    return work();
  } catch (error) {
    return [{ name, status: 'fail', detail: (error as Error).message }];
  }
}
