/** `gatehouse logout`: ends the saved sign-in. Issued keys stay in the profile, which may have their only copy. */
import type { Command } from 'commander';
import { createClient, GatehouseError } from '#client/node';
import { present } from '../output.js';
import { profilePath, readProfile, saveProfile } from '../profile.js';

export function register(command: Command): void {
  command.action(async () => {
    const profile = readProfile();
    const stays = profile?.key ? ` An issued key is still saved in ${profilePath()}, and commands use it.` : '';
    if (!profile?.sign_in)
      return present(command, { signed_out: false }, () => `Nobody is signed in through a provider.${stays}`);
    const { sign_in, ...kept } = profile;
    saveProfile(kept);
    await createClient({ url: profile.url, key: sign_in.key })
      .signOut()
      .catch((error: unknown) => {
        if (error instanceof GatehouseError && error.status === 401) return;
        throw new Error(
          `The sign-in is out of the profile, but the server has not ended it. ${(error as Error).message}`,
        );
      });
    present(
      command,
      { signed_out: true },
      () => `Signed out of ${profile.url}.${stays}${kept.agent_key ? " This machine's agents keep their key." : ''}`,
    );
  });
}
