/** Whether two documents differ. Line endings and byte-order marks depend on who checked a file out, so they do not count. */
import { normaliseText, type PolicyDocument } from '#policy';

export const isSameText = (one: string, other: string): boolean =>
  one === other || normaliseText(one) === normaliseText(other);

/** The names of the files that were added, removed or changed. */
export function changedFiles(one: PolicyDocument, other: PolicyDocument): string[] {
  const before = new Map(Object.entries(one.files ?? {}));
  const after = new Map(Object.entries(other.files ?? {}));
  return [...new Set([...before.keys(), ...after.keys()])].sort().filter((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    return was === undefined || is === undefined || !isSameText(was, is);
  });
}
