/** One suggestion, with the evidence for it and against it. */
import { Check } from 'lucide-react';
import type { Suggestion } from '#client';
import { visible } from '#contract';
import { Code, Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { count, number } from '../design/format.js';
import { Badge, Facts, Figures, Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';

export const layerOf = ({ fleet }: Suggestion) => (fleet ? `the fleet ${fleet}` : 'the organisation');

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

export function AlsoAllows({ suggestion: { also_allows: others } }: { suggestion: Suggestion }) {
  if (others.count === 0) return null;
  return (
    <Notice tone="ask">
      It would also have let through {count(others.count, 'request')} that nobody approved:
      <Commands texts={others.examples} />
    </Notice>
  );
}

interface CardProps {
  suggestion: Suggestion;
  onApply: () => void;
  onDismiss: () => void;
}

export function SuggestionCard({ suggestion, onApply, onDismiss }: CardProps) {
  const {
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
          <Button aria-label="Dismiss this suggestion" aria-haspopup="dialog" onClick={onDismiss}>
            Dismiss
          </Button>
          <Button look="primary" icon={Check} aria-haspopup="dialog" onClick={onApply}>
            Apply
          </Button>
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
