/** A layer as it is being edited. The draft outlasts a reload, a visit to another page, and the end of a sign-in. */
import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { StoredPolicy } from '#client';
import { useSession } from '../sign-in/session.js';
import { documentOf, draftOf, merged, type Draft, type PolicyDocument } from './draft.js';

/** Drafts by layer. Session storage backs it when it has room, and is cleared at sign-out. */
const drafts = new Map<string, Draft>();

function load(name: string): Draft | undefined {
  const stored = sessionStorage.getItem(name);
  if (stored && !drafts.has(name)) drafts.set(name, JSON.parse(stored));
  return drafts.get(name);
}

function save(name: string, draft: Draft | undefined): void {
  drafts.delete(name);
  sessionStorage.removeItem(name);
  if (!draft) return;
  drafts.set(name, draft);
  try {
    sessionStorage.setItem(name, JSON.stringify(draft));
  } catch {
    // Too large to store: it stays in memory, and the warning below still guards it.
  }
}

addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault();
});

const revisionKey = (revision: number) => ['revision', revision];

/** The layer in force. Its text can be large, so it is fetched again only when the newest revision's number moves. */
export function usePublished(fleet: string | null) {
  const { api } = useSession();
  const queries = useQueryClient();
  const newest = useQuery({
    queryKey: ['policy', 'newest'],
    queryFn: async () => (await api.policy.revisions({ limit: 1 })).items[0]?.revision ?? 0,
    refetchInterval: 4000,
  });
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
  const name = `gatehouse.draft:${tenant.id}:${key.name}:${published.fleet ?? ''}`;
  const [draft, setDraft] = useState(() => load(name));
  const isBehind = draft !== undefined && draft.base < published.revision;
  const baseQuery = useRevision(draft?.base ?? published.revision, isBehind ? undefined : published);
  const base = baseQuery.data;
  const document = useMemo(() => base && documentOf(base, draft), [base, draft]);

  function keep(next: Draft | undefined) {
    save(name, next);
    setDraft(next);
  }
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
