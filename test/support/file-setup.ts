/** Test files share a process, so what one has faked is undone before the next. `vi.mock` cannot be: use `vi.spyOn`. */
import { syncBuiltinESMExports } from 'node:module';
import { afterAll, vi } from 'vitest';

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
  syncBuiltinESMExports();
});
