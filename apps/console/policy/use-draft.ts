/** A layer as it is being edited. The draft outlasts a reload, a visit to another page, and the end of a sign-in. */
import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { StoredPolicy } from '#client';
import { useSession } from '../sign-in/session.js';
import { documentOf, draftOf, merged, type Draft, type PolicyDocument } from './draft.js';
import { useNewestRevision } from './publications.js';
import { storeDraft, storedDraft } from './stored-drafts.js';

const revisionKey = (revision: number) => ['revision', revision];

/** The layer in force. Its text can be large, so it is fetched again only when the newest revision's number moves. */
export function usePublished(fleet: string | null) {
  const { api } = useSession();
  const queries = useQueryClient();
  const newest = useNewestRevision();
  return useQuery({
    queryKey: ['policy', 'layer', fleet, newest.data],
    async queryFn() {
      const layer = await api.policy.get(fleet);
      queries.setQueryData(revisionKey(layer.revision), layer);
      return layer;
    },
    enabled: !newest.isPending,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
}

export function useRevision(revision: number, known?: StoredPolicy) {
  const { api } = useSession();
  const nothing = { revision, fleet: null, source: '', files: {} };
  return useQuery({
    queryKey: revisionKey(revision),
    queryFn: () => api.policy.revision(revision),
    initialData: revision === 0 ? nothing : known,
    staleTime: Infinity,
  });
}

export function useDraft(published: StoredPolicy) {
  const { tenant, key } = useSession();
  const name = `${tenant.id}:${key.name}:${published.fleet ?? ''}`;
  const [draft, setDraft] = useState(() => storedDraft(name));
  const isBehind = draft !== undefined && draft.base < published.revision;
  const baseQuery = useRevision(draft?.base ?? published.revision, isBehind ? undefined : published);
  const base = baseQuery.data;
  const document = useMemo(() => base && documentOf(base, draft), [base, draft]);

  function keep(next: Draft | undefined) {
    storeDraft(name, next);
    setDraft(next);
  }
  // As when a publication went through and its answer was lost.
  const isPublished = isBehind && document !== undefined && draftOf(published, document) === undefined;
  const discard = useEffectEvent(() => keep(undefined));
  useEffect(() => {
    if (isPublished) discard();
  }, [isPublished]);

  const editing = base &&
    document && {
      document,
      base: base.revision,
      isChanged: draft !== undefined,
      isBehind,
      edit: (edited: PolicyDocument) => keep(draftOf(base, edited)),
      discard: () => keep(undefined),
      catchUp: () => keep(draftOf(published, merged(base, document, published, `revision ${published.revision}`))),
    };
  return { ...baseQuery, data: editing };
}

export type Editing = NonNullable<ReturnType<typeof useDraft>['data']>;
