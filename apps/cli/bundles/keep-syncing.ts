/** The entry of the bundle that a hook starts in the background. */
import { syncAsTold } from '../commands/offline/keep-syncing.js';

void syncAsTold();
