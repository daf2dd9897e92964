/** Signing in through the organisation's provider: this terminal shows a code, and any browser confirms it. */
import { spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import type { Client } from '#client';
import { note } from '../../output.js';

/** A machine with no browser is no fault: the address is on the screen. */
function openBrowser(url: string): void {
  const { platform, env } = process;
  const opener =
    platform === 'darwin'
      ? 'open'
      : platform === 'win32'
        ? 'explorer'
        : (env.DISPLAY ?? env.WAYLAND_DISPLAY) && 'xdg-open';
  if (!opener || env.SSH_CONNECTION || !/^https?:\/\/[\w.:/?=[\]-]+$/.test(url)) return;
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Resolves with the sign-in's key. The server refuses once the code has expired. */
export async function signInWithCode(
  { singleSignOn }: Client,
  tenant: string,
  { fleet, browser }: { fleet?: string; browser: boolean },
): Promise<string> {
  const { device_code, user_code, verification_uri, interval } = await singleSignOn.deviceCode(tenant);
  note(`In a browser, on this or any other device, open\n\n  ${verification_uri}\n\nand type the code ${user_code}`);
  if (browser && process.stderr.isTTY) openBrowser(verification_uri);
  for (;;) {
    await setTimeout(interval * 1000);
    const { sign_in } = await singleSignOn.poll(tenant, { device_code, fleet });
    if (sign_in) return sign_in.key;
  }
}
