/** Confirms the code that `gatehouse login` shows. It has to be typed, so that a link alone cannot sign a stranger in. */
import { useState } from 'react';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Failure } from '../design/failure.js';
import { TextField } from '../design/fields.js';
import { Card, Notice, Page } from '../design/surfaces.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from './session.js';

export function DevicePage() {
  const { api, key } = useSession();
  const [code, setCode] = useState('');
  const confirm = useChange(() => api.singleSignOn.confirm(code).then(() => true), { what: 'Confirming the code' });

  return (
    <Page title="Sign in a terminal">
      <title>Sign in a terminal · Gatehouse</title>
      <Card>
        {confirm.data ? (
          <Notice tone="allow">The code is confirmed. Go back to the terminal.</Notice>
        ) : (
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              confirm.submit();
            }}
          >
            <Notice tone="ask">
              Type only a code that your own terminal shows. Whoever has the code can act as <Text>{key.name}</Text>.
            </Notice>
            <TextField
              label="Code"
              autoFocus
              required
              maxLength={64}
              placeholder="XXXX-XXXX-XXXX"
              value={code}
              onChange={setCode}
            />
            <Failure error={confirm.error} />
            <div>
              <Button type="submit" look="primary" busy={confirm.isPending}>
                Confirm
              </Button>
            </div>
          </form>
        )}
      </Card>
    </Page>
  );
}
