/** How a channel stands, and the buttons that test and enable it. */
import type { Channel } from '#client';
import { visible } from '#contract';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Badge } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';

export const stateBadges = {
  untested: <Badge>Untested</Badge>,
  working: <Badge tone="allow">Active</Badge>,
  failing: <Badge tone="ask">Failing</Badge>,
  disabled: <Badge tone="deny">Disabled</Badge>,
};

export function LastError({ channel: { last_error, failing_since } }: { channel: Channel }) {
  if (!last_error) return null;
  return (
    <p>
      <Text>{last_error}</Text>
      {failing_since && (
        <span className="faint">
          {' '}
          First seen <When time={failing_since} />.
        </span>
      )}
    </p>
  );
}

export function TestButton({ channel: { id, name } }: { channel: Channel }) {
  const { api } = useSession();
  async function send() {
    const { error } = await api.channels.test(id);
    if (error) throw new Error(error);
  }
  const test = useChange(send, {
    what: `Testing ${name}`,
    refreshes: ['channels'],
    confirmation: () => `The test was delivered to ${visible(name)}.`,
  });
  return (
    <Button aria-label={`Test ${visible(name)}`} busy={test.isPending} onClick={() => test.submit()}>
      Test
    </Button>
  );
}

export function EnableButton({ channel: { id, name } }: { channel: Channel }) {
  const { api } = useSession();
  const enable = useChange(() => api.channels.enable(id), {
    what: `Enabling ${name}`,
    refreshes: ['channels'],
    confirmation: () => `${visible(name)} is sent the approvals that open from now on.`,
  });
  return (
    <Button aria-label={`Enable ${visible(name)}`} busy={enable.isPending} onClick={() => enable.submit()}>
      Enable
    </Button>
  );
}
