/** Has a person type the name of what is about to end for good. */
import { createInterface } from 'node:readline';
import { note } from './output.js';

/** The name may also come from a pipe. */
export async function confirmByName(name: string, consequence: string): Promise<void> {
  note(`${consequence}\nType its name to go on:`);
  const lines = createInterface({ input: process.stdin });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (value?.trim() !== name) throw new Error(`Nothing was changed. Type "${name}" when asked, or pass --yes.`);
}
