/** The policy's entries and the grants that nothing has matched. */
import { useQuery } from '@tanstack/react-query';
import { grantCoverage, phraseText } from '#contract';
import { Code } from '../actions/text.js';
import { sourceName } from '../actions/verdicts.js';
import { erasedNote } from '../decisions/erased.js';
import { moment, number } from '../design/format.js';
import { Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';

const shown = 5;

export function Unused({ fleet }: { fleet?: string }) {
  const { api } = useSession();
  const unused = useQuery({
    queryKey: ['summary', 'unused', fleet],
    queryFn: () => api.summary.unused({ fleet }),
    staleTime: 60_000,
    // A grant's text may be erased at any time.
    gcTime: 0,
    refetchInterval: 60_000,
    select: ({ rules, grants, from, shortened, erased, more_grants }) => ({
      entries: [
        ...grants.map((grant) => ({ text: phraseText(grantCoverage(grant)), where: `grant · fleet ${grant.fleet}` })),
        ...rules.map(({ pattern, list, source }) => ({ text: pattern, where: `${list} · ${sourceName(source)}` })),
      ],
      since: (shortened || erased.until) && from,
      erased: erasedNote(erased),
      more_grants,
    }),
  });
  const span = unused.data?.since ? `since ${moment(unused.data.since)}` : 'in 90 days';
  const list = (entries: { text: string; where: string }[]) => (
    <ul className="stack tight">
      {entries.map(({ text, where }, index) => (
        <li key={index} className="unused">
          <Code excerpt>{text}</Code>
          <span className="faint">{where}</span>
        </li>
      ))}
    </ul>
  );
  return (
    <Card
      title="Unused"
      about={unused.data && `Grants that were never used, and policy entries that no decision matched ${span}.`}
    >
      <Loaded query={unused}>
        {({ entries, erased, more_grants }) => (
          <div className="stack tight">
            {erased && entries.length > 0 && (
              <p className="faint">{erased} An erased decision may have matched an entry that is listed here.</p>
            )}
            {entries.length === 0 ? <p className="faint">There are none.</p> : list(entries.slice(0, shown))}
            {entries.length > shown && (
              <details>
                <summary>{number(entries.length - shown)} more</summary>
                {list(entries.slice(shown))}
                {more_grants && (
                  <p className="faint">Only the oldest of the unused grants are here. Access lists every grant.</p>
                )}
              </details>
            )}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
