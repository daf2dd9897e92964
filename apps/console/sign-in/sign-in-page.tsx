/** Leads to the organisation's provider, or exchanges a key for the sign-in cookie. The key itself is kept nowhere. */
import './sign-in.css';
import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { createClient } from '#client';
import { visible } from '#contract';
import { Button } from '../design/button.js';
import { TextField } from '../design/fields.js';
import logo from '../design/logo.svg';
import { Failure } from '../design/failure.js';
import { Card, Notice } from '../design/surfaces.js';
import { discardDrafts } from '../policy/stored-drafts.js';
import { identityKey, isSuspension, statusOf } from '../requests/query-client.js';
import { useChange } from '../requests/use-change.js';
import { refusal } from './arrival.js';
import { ProviderButton, useProviderOffer } from './provider-button.js';

async function signIn(key: string) {
  const url = location.origin;
  if (!/^[!-~]+$/.test(key))
    throw new Error('That is not a key: a key has no spaces or accented letters. Paste it again.');
  await createClient({ url, key })
    .signIn()
    .catch((error: unknown) => {
      if (statusOf(error) !== 403 || isSuspension(error)) throw error;
      throw new Error("This key cannot sign in. Use an admin's, an approver's, an auditor's or an author's key.");
    });
  return createClient({ url })
    .me()
    .catch((error: unknown) => {
      if (statusOf(error) !== 401) throw error;
      throw new Error('The key is right, but this browser did not keep the cookie. Allow cookies for this site.');
    });
}

/** The cookie outlasts a suspension, although this page looks as if it had ended. */
function StillSignedIn() {
  const signOut = useChange(() => createClient({ url: location.origin }).signOut(), {
    what: 'Signing out',
    onDone() {
      discardDrafts();
      location.assign('/');
    },
  });
  return (
    <>
      <p>Unless you sign out, a sign-in in this browser works again when the tenant is resumed.</p>
      <Failure error={signOut.error} />
      <Button busy={signOut.isPending} onClick={() => signOut.submit()}>
        Sign out
      </Button>
    </>
  );
}

export function SignInPage({ ended, suspension }: { ended: boolean; suspension?: string | null }) {
  const queries = useQueryClient();
  const [key, setKey] = useState('');
  const offer = useProviderOffer();
  const attempt = useChange(() => signIn(key.trim()), {
    what: 'Signing in',
    onDone: (identity) => queries.setQueryData(identityKey, identity),
  });

  return (
    <div className="sign-in">
      <title>Sign in · Gatehouse</title>
      <img src={logo} alt="" width="44" height="44" />
      <div>
        <h1>Sign in to Gatehouse</h1>
        <p className="faint">Agents ask before they act. This is where you answer.</p>
      </div>
      <Card>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            attempt.submit();
          }}
        >
          {ended && !attempt.error && <Notice tone="neutral">Your sign-in has ended. Sign in again to go on.</Notice>}
          {suspension && !attempt.error && <Notice tone="deny">{visible(suspension)}</Notice>}
          {suspension && <StillSignedIn />}
          {refusal && !suspension && !ended && <Notice tone="deny">{refusal}</Notice>}
          <ProviderButton {...offer} />
          <TextField
            label="Key"
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={key}
            onChange={setKey}
            hint="An admin's, an approver's, an auditor's or an author's key."
          />
          <Failure error={attempt.error} />
          <Button type="submit" look={offer.tenant ? undefined : 'primary'} busy={attempt.isPending}>
            Sign in
          </Button>
        </form>
      </Card>
      {!offer.tenant && (
        <p className="faint">
          A new server prints its admin key once, at its first start. An admin issues more under Access.
        </p>
      )}
    </div>
  );
}
