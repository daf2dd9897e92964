/** The drafts of this tab, by layer. Every page loads this, so that none lets a draft go without a warning. */
import type { Draft } from './draft.js';

const prefix = 'gatehouse.draft:';

function storedDrafts(): [string, Draft][] {
  try {
    return Object.entries(sessionStorage)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, stored]) => [name.slice(prefix.length), JSON.parse(stored)]);
  } catch {
    // A browser that blocks this site's data must still reach the sign-in page, which says so.
    return [];
  }
}

const drafts = new Map(storedDrafts());

export const storedDraft = (name: string): Draft | undefined => drafts.get(name);

export const hasDrafts = (): boolean => drafts.size > 0;

export function storeDraft(name: string, draft: Draft | undefined): void {
  drafts.delete(name);
  sessionStorage.removeItem(prefix + name);
  if (!draft) return;
  drafts.set(name, draft);
  try {
    sessionStorage.setItem(prefix + name, JSON.stringify(draft));
  } catch {
    // Too large to store: it stays in memory, and the warning below still guards it.
  }
}

export function discardDrafts(): void {
  for (const name of drafts.keys()) storeDraft(name, undefined);
}

addEventListener('beforeunload', (event) => {
  if (hasDrafts()) event.preventDefault();
});
