/** `gatehouse logout`: ends the saved sign-in, and takes the person's key out of the profile. The agents' key stays. */
import type { Command } from 'commander';
import { createClient, GatehouseError } from '#client/node';
import { present } from '../output.js';
import { readProfile, saveProfile } from '../profile.js';

export function register(command: Command): void {
  command.action(async () => {
    const profile = readProfile();
    if (!profile?.key) return present(command, { signed_out: false }, () => 'Nobody is signed in.');
    const { key, ...kept } = profile;
    saveProfile(kept);
    await createClient({ url: profile.url, key })
      .signOut()
      .catch((error: unknown) => {
        if (error instanceof GatehouseError && error.status === 401) return;
        throw new Error(`The key is out of the profile, but the server has not ended it. ${(error as Error).message}`);
      });
    present(command, { signed_out: true }, () => `Signed out of ${profile.url}.`);
  });
}
