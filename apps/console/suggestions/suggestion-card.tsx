/** One suggestion, with the evidence for it and against it. */
import { Check } from 'lucide-react';
import type { Suggestion } from '#client';
import { visible } from '#contract';
import { Code, Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { FormDialog, Opens } from '../design/dialog.js';
import { Badge, Facts, Figures, Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { count, number } from '../design/words.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';

const layerOf = ({ fleet }: Suggestion) => (fleet ? `the fleet ${fleet}` : 'the organisation');

function Commands({ texts }: { texts: readonly string[] }) {
  return (
    <ul>
      {texts.map((text, index) => (
        <li key={index}>
          <Code>{text}</Code>
        </li>
      ))}
    </ul>
  );
}

function AlsoAllows({ suggestion: { also_allows: others } }: { suggestion: Suggestion }) {
  if (others.count === 0) return null;
  return (
    <Notice tone="ask">
      It would also have let through {count(others.count, 'request')} that nobody approved:
      <Commands texts={others.examples} />
    </Notice>
  );
}

export function SuggestionCard({ suggestion }: { suggestion: Suggestion }) {
  const { api } = useSession();
  const {
    id,
    pattern,
    exact,
    rules,
    count: approvals,
    approvers,
    prompts_saved,
    examples,
    also_allows,
    last_approved_at,
  } = suggestion;
  return (
    <article className="card suggestion" aria-label={visible(pattern)}>
      <div className="card-head">
        <div>
          <h2>
            <Code>{pattern}</Code> {exact ? <Badge>Exact</Badge> : <Badge tone="accent">Wildcard</Badge>}
          </h2>
          <p className="faint">
            For {layerOf(suggestion)} · clears <Text>{rules.join(', ')}</Text>
          </p>
        </div>
        <div className="row">
          <Confirm
            action="Dismiss"
            subject="this suggestion"
            run={() => api.suggestions.dismiss([id])}
            refreshes={['suggestions']}
            confirmation="The suggestion is dismissed."
          >
            <p>
              <Code>{pattern}</Code> will not be suggested again.
            </p>
          </Confirm>
          <Opens
            look="primary"
            icon={Check}
            dialog={(close) => <ApplyDialog suggestion={suggestion} onClose={close} />}
          >
            Apply
          </Opens>
        </div>
      </div>
      <div className="card-body stack">
        <div className="columns">
          <Figures
            figures={[
              { name: 'Approvals', value: number(approvals) },
              { name: 'Approvers', value: number(approvers) },
              { name: 'Prompts saved', value: number(prompts_saved) },
            ]}
          />
          <Facts
            facts={{
              Approved: <Commands texts={examples} />,
              'Most recently': <When time={last_approved_at} />,
              'Also allows': also_allows.count === 0 && 'Nothing else that was asked',
            }}
          />
        </div>
        <AlsoAllows suggestion={suggestion} />
      </div>
    </article>
  );
}

function ApplyDialog({ suggestion, onClose }: { suggestion: Suggestion; onClose: () => void }) {
  const { api } = useSession();
  const apply = useChange(() => api.suggestions.apply([suggestion.id]), {
    what: `Applying ${suggestion.pattern}`,
    refreshes: ['suggestions', 'policy'],
    confirmation: ({ revision }) => `Revision ${revision} is in force.`,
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
      <AlsoAllows suggestion={suggestion} />
    </FormDialog>
  );
}
