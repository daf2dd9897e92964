/** Starts the slow kinds of tests first, so that the run does not end with one long file and idle cores. */
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const slowFolders = ['/test/faults/', '/test/browser/', '/test/releases/'];
const isSlow = ({ moduleId }: TestSpecification) => Number(slowFolders.some((folder) => moduleId.includes(folder)));

export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).sort((one, other) => isSlow(other) - isSlow(one));
  }
}
