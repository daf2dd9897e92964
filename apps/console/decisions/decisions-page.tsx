/** The search over past decisions, and the route to the story of one. */
import './decisions.css';
import { useState } from 'react';
import { useParams } from 'react-router';
import { rangeProblem } from '../design/local-time.js';
import { Page } from '../design/surfaces.js';
import { FirstAgent } from '../first-agent/first-agent.js';
import { useQueryParams } from '../shell/query-params.js';
import { FilterBar, noFilters } from './filters.js';
import { Results } from './results.js';
import { StoryPage } from './story-page.js';

export function DecisionsPage() {
  const id = useParams()['*'];
  if (id) return <StoryPage key={id} id={id} />;
  return (
    <Page title="Decisions" about="Every question that an agent asked, and the answer that it got.">
      <FirstAgent>
        <Search />
      </FirstAgent>
    </Page>
  );
}

function Search() {
  const [filters, change] = useQueryParams(noFilters);
  const [round, setRound] = useState(0);
  function refresh() {
    // Any change of the address forgets the place in the list.
    change({});
    setRound(round + 1);
  }
  return (
    <>
      <FilterBar filters={filters} change={change} onRefresh={refresh} />
      {!rangeProblem(filters) && (
        <Results key={JSON.stringify([filters, round])} filters={filters} onRefresh={refresh} />
      )}
    </>
  );
}
