import { describe, expect, test } from 'vitest';
import { root } from '../support/programs.js';
import { releases } from '../support/releases/releases.js';
import { breaksOf } from '../support/releases/surface-breaks.js';
import { surface } from '../support/releases/surface.js';
import { useService } from '../support/service.js';

/** Differences that the comparison reports and that break nobody, such as a pattern that accepts more. Say why for each. */
const harmless: string[] = [];

test('there is a release to compare with', () => {
  expect(releases.length).toBeGreaterThan(0);
});

describe('nothing that was released is taken away', () => {
  const service = useService();

  test.each(Object.keys(surface))('%s', async (part) => {
    // Through JSON, as the fixtures have been.
    const current = JSON.parse(JSON.stringify(await surface[part](root, (await service.tenant()).admin)));
    for (const release of releases) {
      const released = release.json(`${part}.json`);
      expect(Object.keys(released).length).toBeGreaterThan(0);
      const breaks = breaksOf[part](released, current).filter((each) => !harmless.includes(each));
      expect(breaks, `since ${release.version}`).toEqual([]);
    }
  });
});
