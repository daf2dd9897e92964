/** Who is signed in, and the client that calls the API as them. */
import { createContext, use } from 'react';
import type { Client, Identity, Role } from '#client';

export interface Session extends Identity {
  api: Client;
  /** An admin may do whatever the other roles may, but is a developer only if their groups say so. */
  may: (role: Role) => boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}
