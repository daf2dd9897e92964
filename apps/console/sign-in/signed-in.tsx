/** Shows its children to somebody who is signed in, and the sign-in page to anybody else, at the same address. */
import { skipToken, useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { createClient, fetchTransport, type Identity } from '#client';
import { rolesOf } from '#contract';
import { Loaded } from '../design/states.js';
import { idempotent } from '../requests/idempotent-transport.js';
import { endsSignIn, forgetAnswers, identityKey, queryClient, suspensionKey } from '../requests/query-client.js';
import { rememberTenant } from './arrival.js';
import { SessionContext, type Session } from './session.js';
import { SignInPage } from './sign-in-page.js';

const url = location.origin;
const transport = idempotent(fetchTransport);

async function whoIsSignedIn(): Promise<Identity | null> {
  try {
    const identity = await createClient({ url }).me();
    // Tabs share the cookie, so another may have signed in as somebody else, even of another tenant.
    if (identity.key.id !== queryClient.getQueryData<Identity | null>(identityKey)?.key.id) forgetAnswers();
    if (identity.person) rememberTenant(identity.tenant.id);
    queryClient.setQueryData(suspensionKey, null);
    return identity;
  } catch (error) {
    if (endsSignIn(error)) return null;
    throw error;
  }
}

function sessionOf(identity: Identity): Session {
  const held = rolesOf(identity.key);
  return {
    ...identity,
    api: createClient({ url, transport, csrfToken: identity.csrf_token }),
    may: (wanted) =>
      wanted === 'developer'
        ? Boolean(identity.person?.agent_fleets.length)
        : held.includes(wanted) || held.includes('admin'),
  };
}

export function SignedIn({ children }: { children: ReactNode }) {
  const { data: suspension } = useQuery<string | null>({ queryKey: suspensionKey, queryFn: skipToken });
  const identity = useQuery({
    queryKey: identityKey,
    queryFn: whoIsSignedIn,
    // A cookie outlasts a suspension, so the console comes back by itself.
    refetchInterval: ({ state }) => (state.data || suspension ? 10_000 : false),
  });
  const session = useMemo(() => identity.data && sessionOf(identity.data), [identity.data]);
  const [first, setFirst] = useState<string>();
  if (session && first === undefined) setFirst(session.key.id);

  if (session)
    return (
      <SessionContext key={session.key.id} value={session}>
        {children}
      </SessionContext>
    );
  return (
    <main>
      <Loaded query={identity}>
        {() => <SignInPage ended={first !== undefined && !suspension} suspension={suspension} />}
      </Loaded>
    </main>
  );
}
