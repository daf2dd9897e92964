/** Leads to the organisation's provider, if it has one. On a shared server it first asks which organisation. */
import { useQuery } from '@tanstack/react-query';
import { Building2 } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { createClient } from '#client';
import { refusalTexts } from '#contract';
import { Button } from '../design/button.js';
import { TextField } from '../design/fields.js';
import { knownTenant, refusal, signInPath } from './arrival.js';

const isId = (text: string) => /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

export function useProviderOffer() {
  const [typed, setTyped] = useState(knownTenant);
  const named = isId(typed.trim()) ? typed.trim() : undefined;
  const { data: offer } = useQuery({
    queryKey: ['sign-in', named],
    queryFn: () => createClient({ url: location.origin }).singleSignOn.offer(named),
  });
  return {
    typed,
    setTyped,
    tenant: offer?.tenant_id,
    needsTenant: offer?.needs_tenant,
    isWrong: Boolean(named && offer && !offer.tenant_id),
  };
}

export function ProviderButton({ typed, setTyped, tenant, needsTenant, isWrong }: ReturnType<typeof useProviderOffer>) {
  const { pathname, search } = useLocation();
  const [asks, setAsks] = useState(false);
  const next = refusal || pathname === '/' ? '/' : pathname + search;
  const showsField = asks || isWrong;
  if (!tenant && !needsTenant && !showsField) return null;

  return (
    <>
      {showsField && (
        <TextField
          label="Your organisation's id"
          value={typed}
          onChange={(text) => {
            setAsks(true);
            setTyped(text);
          }}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          hint={isWrong ? refusalTexts.not_set_up : 'An admin has it, and a link that fills it in.'}
        />
      )}
      {tenant ? (
        <Button look="primary" icon={Building2} onClick={() => location.assign(signInPath(tenant, next))}>
          Continue with single sign-on
        </Button>
      ) : (
        !showsField && (
          <Button icon={Building2} onClick={() => setAsks(true)}>
            Use single sign-on
          </Button>
        )
      )}
      {tenant && typed && !showsField && (
        <Button look="quiet" onClick={() => setAsks(true)}>
          Another organisation
        </Button>
      )}
      <p className="faint or">or</p>
    </>
  );
}
