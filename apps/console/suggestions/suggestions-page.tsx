/** Allowlist entries mined from what people approved, to apply or to dismiss. */
import './suggestions.css';
import { useQuery } from '@tanstack/react-query';
import { Lightbulb, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { Suggestion, SuggestionList } from '#client';
import { Button } from '../design/button.js';
import { SelectField } from '../design/fields.js';
import { Failure } from '../design/failure.js';
import { Empty, Loaded } from '../design/states.js';
import { Card, Notice, Page, Progress } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { count, number } from '../design/format.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { SuggestionCard } from './suggestion-card.js';
import { ApplyDialog, DismissDialog } from './suggestion-dialogs.js';

const periods: Record<string, string> = { 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days', 365: 'Last year' };

interface Choice {
  Dialog: typeof ApplyDialog;
  suggestion: Suggestion;
}

const isMining = (list?: SuggestionList) => list?.run?.status === 'pending' || list?.run?.status === 'running';

export function SuggestionsPage() {
  const { api } = useSession();
  const [address, change] = useQueryParams({ days: '90' });
  const days = oneOf(periods, address.days, '90');
  const list = useQuery({
    queryKey: ['suggestions', days],
    queryFn: () => api.suggestions.list({ days: Number(days), limit: 100 }),
    refetchInterval: ({ state }) => (isMining(state.data) ? 700 : 10_000),
  });
  const mine = useChange(api.suggestions.mine, { what: 'Looking for suggestions', refreshes: ['suggestions'] });
  const [choice, choose] = useState<Choice>();
  const actions = (
    <>
      <SelectField label="Period" bare options={periods} value={days} onChange={(next) => change({ days: next })} />
      <Button icon={RefreshCw} busy={mine.isPending || isMining(list.data)} onClick={() => mine.submit()}>
        Look again
      </Button>
    </>
  );
  return (
    <Page
      title="Suggestions"
      about="What people keep approving, if it is known not to delete, overwrite, truncate or disable."
      actions={actions}
    >
      <Failure error={mine.error} />
      <Loaded query={list}>{(data) => <Suggestions list={data} choose={choose} />}</Loaded>
      {choice && <choice.Dialog suggestion={choice.suggestion} onClose={() => choose(undefined)} />}
    </Page>
  );
}

function Suggestions({ list, choose }: { list: SuggestionList; choose: (choice: Choice) => void }) {
  const { items, total, mined_at, run } = list;
  return (
    <>
      {run && isMining(list) && <Progress label="Reading the approvals" fraction={run.progress} />}
      {run?.status === 'failed' && (
        <Notice tone="deny">
          The last look through the approvals failed, so this list may be old. The worker's log has the cause.
        </Notice>
      )}
      {items.length === 0 && (
        <Card>
          <Empty icon={Lightbulb} title={mined_at ? 'Nothing to suggest' : 'The approvals have not been read yet'}>
            A harmless command that people have approved twice appears here with its evidence. Press Look again to read
            the latest approvals.
          </Empty>
        </Card>
      )}
      {items.map((suggestion) => (
        <SuggestionCard
          key={suggestion.id}
          suggestion={suggestion}
          onApply={() => choose({ Dialog: ApplyDialog, suggestion })}
          onDismiss={() => choose({ Dialog: DismissDialog, suggestion })}
        />
      ))}
      {mined_at && (
        <p className="faint">
          {total > items.length ? `The first ${items.length} of ${number(total)}` : count(total, 'suggestion')}, from
          the approvals as they stood <When time={mined_at} />.
        </p>
      )}
    </>
  );
}
