/** Leads to the organisation's provider, if it has one. On a shared server it first asks which organisation. */
import { useQuery } from '@tanstack/react-query';
import { Building2 } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { createClient } from '#client';
import { Button } from '../design/button.js';
import { TextField } from '../design/fields.js';
import { knownTenant, refusal, signInPath } from './arrival.js';

const isId = (text: string) => /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

export function ProviderButton() {
  const { pathname, search } = useLocation();
  const [typed, setTyped] = useState(knownTenant);
  const [asks, setAsks] = useState(false);
  const named = isId(typed.trim()) ? typed.trim() : undefined;
  const { data: offer } = useQuery({
    queryKey: ['sign-in', named],
    queryFn: () => createClient({ url: location.origin }).singleSignOn.offer(named),
  });
  const tenant = offer?.tenant_id;
  const next = refusal || pathname === '/' ? '/' : pathname + search;

  return (
    <>
      {asks && (
        <TextField
          label="Your organisation's id"
          value={typed}
          onChange={setTyped}
          hint={
            named && offer && !tenant
              ? 'That organisation has no single sign-on.'
              : 'An admin has it, and a link that fills it in.'
          }
        />
      )}
      {tenant && (
        <Button look="primary" icon={Building2} onClick={() => location.assign(signInPath(tenant, next))}>
          Continue with single sign-on
        </Button>
      )}
      {!asks && offer && !tenant && (offer.needs_tenant || named) && (
        <Button icon={Building2} onClick={() => setAsks(true)}>
          Use single sign-on
        </Button>
      )}
    </>
  );
}
