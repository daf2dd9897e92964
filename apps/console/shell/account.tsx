/** Who is signed in, their choice of theme, and the way out. */
import { LogOut } from 'lucide-react';
import { useState } from 'react';
import { Text } from '../actions/text.js';
import { IconButton } from '../design/button.js';
import { FormDialog } from '../design/dialog.js';
import { Segmented } from '../design/fields.js';
import { capitalised } from '../design/format.js';
import { discardDrafts, hasDrafts } from '../policy/stored-drafts.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { applyTheme, savedTheme, themes } from './theme.js';

export function Account() {
  const { api, key } = useSession();
  const [theme, setTheme] = useState(savedTheme);
  const [warning, setWarning] = useState(false);
  const signOut = useChange(api.signOut, {
    what: 'Signing out',
    onDone() {
      discardDrafts();
      location.assign('/');
    },
  });

  return (
    <div className="account">
      <Segmented
        label="Theme"
        options={themes}
        value={theme}
        onChange={(next) => {
          applyTheme(next);
          setTheme(next);
        }}
      />
      <div className="account-holder">
        <div>
          <strong>
            <Text>{key.name}</Text>
          </strong>
          <span>
            {capitalised(key.role)}
            {key.fleet && ` · ${key.fleet}`}
          </span>
        </div>
        <IconButton
          label="Sign out"
          icon={LogOut}
          busy={signOut.isPending}
          onClick={() => (hasDrafts() ? setWarning(true) : signOut.submit())}
        />
      </div>
      {warning && (
        <FormDialog
          title="Sign out, and discard your draft?"
          action="Discard and sign out"
          destructive
          change={signOut}
          onSubmit={signOut.submit}
          onClose={() => setWarning(false)}
        >
          <p>You have changes to the policy that are not published. They are kept nowhere else.</p>
        </FormDialog>
      )}
    </div>
  );
}
