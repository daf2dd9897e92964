/** Applying and dismissing. Each dialog keeps the suggestion as it was chosen, whatever becomes of the list behind it. */
import type { Suggestion } from '#client';
import { Code } from '../actions/text.js';
import { FormDialog } from '../design/dialog.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { AlsoAllows, layerOf } from './suggestion-card.js';

interface DialogProps {
  suggestion: Suggestion;
  onClose: () => void;
}

export function ApplyDialog({ suggestion, onClose }: DialogProps) {
  const { api } = useSession();
  const apply = useChange(() => api.suggestions.apply([suggestion.id]), {
    what: `Applying ${suggestion.pattern}`,
    refreshes: ['suggestions', 'policy'],
    confirmation: ({ revision }) => `The entry is in force, since revision ${revision}.`,
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Apply this suggestion?"
      action="Publish"
      change={apply}
      onSubmit={apply.submit}
      onClose={onClose}
    >
      <p>
        This adds <Code>{suggestion.pattern}</Code> to the allowlist of {layerOf(suggestion)}, so that it runs without
        asking. It is published as an ordinary revision, which you can roll back.
      </p>
      {!suggestion.exact && (
        <p>
          Each <Code>[0-9]</Code> stands for any one digit, so it covers replicas that nobody has asked about yet.
        </p>
      )}
      <AlsoAllows suggestion={suggestion} />
    </FormDialog>
  );
}

export function DismissDialog({ suggestion: { id, pattern }, onClose }: DialogProps) {
  const { api } = useSession();
  const dismiss = useChange(() => api.suggestions.dismiss([id]), {
    what: `Dismissing ${pattern}`,
    refreshes: ['suggestions'],
    confirmation: () => 'The suggestion is dismissed.',
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Dismiss this suggestion?"
      action="Dismiss"
      destructive
      change={dismiss}
      onSubmit={dismiss.submit}
      onClose={onClose}
    >
      <p>
        <Code>{pattern}</Code> will not be suggested again.
      </p>
    </FormDialog>
  );
}
