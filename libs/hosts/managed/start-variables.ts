/** The variables that act on the first programs that a host starts, before the start script can clear them. */
import type { Fields } from '../calls/payload.js';
import type { Platform } from './places.js';

/** macOS drops the loader's variables by itself, for the system's own programs. */
export const withoutPreloading = (platform: Platform): Record<string, string> =>
  platform === 'linux' ? { LD_PRELOAD: '', LD_AUDIT: '' } : {};

/** For a host that lets a hook's entry set variables for the shell that runs it. */
export function cleanShell({ platform }: { platform: Platform }): Fields {
  if (platform === 'windows') return {};
  const libraries = platform === 'linux' && { LD_LIBRARY_PATH: '' };
  return { env: { PATH: '/usr/bin:/bin', BASH_ENV: '', SHELLOPTS: '', ...withoutPreloading(platform), ...libraries } };
}
