/** Shows a tenant that has had no decision yet how to connect its first agent. */
import './first-agent.css';
import { useQuery } from '@tanstack/react-query';
import { KeyRound, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../design/button.js';
import { Failure } from '../design/failure.js';
import { Loading } from '../design/states.js';
import { Card, Snippet } from '../design/surfaces.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { ConnectCommand } from './connect-command.js';

/** Any other tenant sees `children`. So does an approver, who may not read the log. */
export function FirstAgent({ children }: { children: ReactNode }) {
  const { api, may } = useSession();
  const isNew = useQuery({
    queryKey: ['decisions', 'none'],
    queryFn: async () => {
      const { items, next } = await api.decisions.search({ limit: 1 });
      if (items.length > 0 || next !== null) return false;
      const { erased } = await api.decisions.count();
      return erased.until === null && erased.on_request === 0;
    },
    enabled: may('auditor'),
    refetchInterval: ({ state }) => state.data === true && 2000,
  });
  if (isNew.isLoading) return <Loading />;
  return isNew.data ? <Steps /> : children;
}

const sampleRequest = JSON.stringify({ action: { kind: 'command', command: 'rm -rf ./old' } });

function Steps() {
  const { api, may } = useSession();
  const issue = useChange(() => api.keys.create({ name: 'first-agent', role: 'agent' }), {
    what: 'Issuing the key first-agent',
    ifUnseen: 'It was issued after you had left, so nobody has seen it. Revoke it under Access.',
    refreshes: ['keys'],
  });
  const key = issue.data?.key ?? 'AGENT_KEY';
  return (
    <Card title="Connect your first agent" about="No agent has asked anything yet. This takes about a minute.">
      <ol className="first-steps">
        <li>
          <h3>Get an agent's key</h3>
          {issue.data ? (
            <>
              <Snippet text={key} label="the key" />
              <p className="faint">Copy it now: it is not shown again.</p>
            </>
          ) : may('admin') ? (
            <div>
              <Button look="primary" icon={KeyRound} busy={issue.isPending} onClick={() => issue.submit()}>
                Issue an agent key
              </Button>
            </div>
          ) : (
            <p className="faint">{may('developer') ? 'The command below gets you one.' : 'Ask an admin for one.'}</p>
          )}
          <Failure error={issue.error} />
        </li>
        <li>
          <h3>Put Gatehouse before the agent's tool calls</h3>
          <ConnectCommand agentKey={issue.data?.key} />
        </li>
        <li>
          <h3>Or ask as an agent would</h3>
          <p className="faint">This only asks, and deletes nothing. The question arrives in the inbox.</p>
          <Snippet
            label="the request"
            text={`curl ${location.origin}/v1/decisions \\\n  -H 'Authorization: Bearer ${key}' \\\n  -d '${sampleRequest}'`}
          />
        </li>
      </ol>
      <p className="row faint">
        <LoaderCircle className="spinning" /> Listening for the first decision
      </p>
    </Card>
  );
}
