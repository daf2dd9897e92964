/** One session in order: who, where, each action, its verdict, who answered, and whether it ran. */
import { useInfiniteQuery } from '@tanstack/react-query';
import { createSearchParams, Link } from 'react-router';
import type { Discrepancy, SessionDecision, SessionStory } from '#client';
import { callsOf, contextEntries, cutAt, sessionIdOf, whoAnswered } from '#contract';
import { ActionLine } from '../actions/action.js';
import { DiscrepancyBadge, ExecutionBadges, OfflineBadge } from '../actions/executions.js';
import { Code, Text } from '../actions/text.js';
import { StatusBadge, VerdictBadge, WouldBadge } from '../actions/verdicts.js';
import { agentColumn, ShortName } from '../decisions/columns.js';
import { capitalised, moment, number } from '../design/format.js';
import { Loaded, LoadMore } from '../design/states.js';
import { BackLink, Card, Facts, Page } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { ExactTime } from '../design/time.js';
import { WhatRan } from '../discrepancies/what-ran.js';
import { useSession } from '../sign-in/session.js';

type Call = SessionDecision | Discrepancy;

const isDecision = (call: Call): call is SessionDecision => 'verdict' in call;

function Asked({ decision: { id, action, ran_instead = [] } }: { decision: SessionDecision }) {
  return (
    <>
      <Link className="row-link" to={`/decisions/${id}`}>
        <ActionLine action={action} />
      </Link>
      {'cwd' in action && action.cwd && (
        <p className="faint">
          <Text>{`in ${cutAt(action.cwd, 120)}`}</Text>
        </p>
      )}
      {ran_instead.map((ran, index) => (
        <p key={index}>
          <strong>Ran instead:</strong> <ActionLine action={ran} />
        </p>
      ))}
    </>
  );
}

function Answer({ decision }: { decision: SessionDecision }) {
  const { outcome, rule, would, offline } = decision;
  const who = whoAnswered(decision);
  return (
    <span className="two-lines">
      {outcome !== 'allowed' && outcome !== 'blocked' && <StatusBadge status={outcome} />}
      {would && <WouldBadge would={would} />}
      {offline && <OfflineBadge />}
      {who && <ShortName>{`by ${who}`}</ShortName>}
      <span className="faint">
        <ShortName>{(rule ?? would?.rule)?.id ?? ''}</ShortName>
      </span>
    </span>
  );
}

const columns: Column<Call>[] = [
  { name: 'When', kind: 'plain', cell: ({ at }) => <ExactTime time={at} /> },
  { name: 'Verdict', kind: 'plain', cell: (call) => isDecision(call) && <VerdictBadge verdict={call.verdict} /> },
  {
    name: 'Action',
    kind: 'main',
    cell: (call) => (isDecision(call) ? <Asked decision={call} /> : <WhatRan discrepancy={call} />),
  },
  { name: 'Answer and rule', kind: 'plain', cell: (call) => isDecision(call) && <Answer decision={call} /> },
  {
    name: 'Ran',
    kind: 'plain',
    cell(call) {
      if (!isDecision(call)) return <DiscrepancyBadge kind={call.kind} />;
      return call.execution || call.discrepancies.length > 0 ? (
        <ExecutionBadges {...call} />
      ) : (
        <span className="faint">Not reported</span>
      );
    },
  },
];

function About({ story }: { story: SessionStory }) {
  const { agent, key_name, owner, requested_by, fleet, context, verdicts, discrepancies, exact } = story;
  const search = createSearchParams({ session: sessionIdOf(story) ?? '' }).toString();
  const text = (value?: string) => value && <Text>{value}</Text>;
  const code = (value?: string) => value && <Code excerpt>{value}</Code>;
  const counts = `${number(verdicts.allow)} allowed, ${number(verdicts.ask)} asked, ${number(verdicts.deny)} denied`;
  return (
    <Card>
      <Facts
        across
        facts={{
          Session: code(story.session),
          Agent: text(agent),
          Key: text(key_name),
          Owner: text(owner),
          'On behalf of': text(requested_by),
          Fleet: text(fleet),
          ...Object.fromEntries(contextEntries(context).map(({ name, value }) => [capitalised(name), code(value)])),
          Decisions: <Link to={`/decisions?${search}`}>{exact ? counts : `${counts}, and more`}</Link>,
          Discrepancies: discrepancies > 0 && <Link to={`/discrepancies?${search}`}>{number(discrepancies)}</Link>,
        }}
      />
    </Card>
  );
}

export function SessionStoryPage({ name }: { name: string }) {
  const { api } = useSession();
  const story = useInfiniteQuery({
    queryKey: ['decisions', 'session', name],
    queryFn: ({ pageParam: after }) => api.sessions.get(name, { after }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => ({ latest: pages.at(-1), calls: callsOf(pages) }),
    refetchInterval: 10_000,
    // Its decisions may be erased at any time.
    gcTime: 0,
  });
  const { latest } = story.data ?? {};
  return (
    <>
      <BackLink to="/sessions">Sessions</BackLink>
      <Page title="Session" about={latest && `From ${moment(latest.started_at)} to ${moment(latest.last_at)}.`}>
        <Loaded query={story}>
          {({ calls }) => {
            // Any key can use any name.
            const hasSeveral = new Set(calls.map(({ key_name, agent }) => `${key_name} ${agent}`)).size > 1;
            return (
              <>
                {latest && <About story={latest} />}
                <Card flush>
                  <Table
                    label="Calls"
                    rows={calls}
                    columns={hasSeveral ? [...columns, agentColumn] : columns}
                    keyOf={({ id }) => id}
                  />
                  <LoadMore query={story} />
                </Card>
              </>
            );
          }}
        </Loaded>
      </Page>
    </>
  );
}
