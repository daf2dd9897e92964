import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../support/programs.js';
import { releases } from '../support/releases/releases.js';
import { breaksOf } from '../support/releases/surface-breaks.js';
import { surface } from '../support/releases/surface.js';
import { useService } from '../support/service.js';
import type { Api } from '../support/tenant.js';

/** Differences that the comparison reports and that break nobody, such as a pattern that accepts more. Say why for each. */
const harmless: string[] = [];

test('there is a release to compare with', () => {
  expect(releases.length).toBeGreaterThan(0);
});

describe('nothing that was released is taken away', { timeout: 300_000 }, () => {
  const service = useService();
  // Made first, because reading the types blocks this process for so long that its open connections time out.
  let admin: Api;
  beforeAll(async () => void ({ admin } = await service.tenant()));

  test.each(Object.keys(surface))('%s', async (part) => {
    // Through JSON, as the fixtures have been.
    const current = JSON.parse(JSON.stringify(await surface[part](root, admin)));
    for (const release of releases) {
      const released = release.json(`${part}.json`);
      expect(Object.keys(released).length).toBeGreaterThan(0);
      const breaks = breaksOf[part](released, current).filter((each) => !harmless.includes(each));
      expect(breaks, `since ${release.version}`).toEqual([]);
    }
  });
});
