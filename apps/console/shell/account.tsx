/** Who is signed in, their choice of theme, and the way out. */
import { LogOut } from 'lucide-react';
import { useState } from 'react';
import { rolesOf } from '#contract';
import { Text } from '../actions/text.js';
import { IconButton } from '../design/button.js';
import { FormDialog } from '../design/dialog.js';
import { Segmented, SelectField } from '../design/fields.js';
import { capitalised } from '../design/format.js';
import { discardDrafts, hasDrafts } from '../policy/stored-drafts.js';
import { useChange } from '../requests/use-change.js';
import { signInPath } from '../sign-in/arrival.js';
import { useSession } from '../sign-in/session.js';
import { applyTheme, savedTheme, themes } from './theme.js';

/** A sign-in acts on the organisation or on one fleet, so changing that is another visit to the provider. */
function FleetChoice() {
  const { tenant, key, person } = useSession();
  if (!person || person.fleets.length < 2) return null;
  return (
    <SelectField<string>
      label="Acting on"
      options={Object.fromEntries(person.fleets.map((fleet) => [fleet ?? '', fleet ?? 'The whole organisation']))}
      value={key.fleet ?? ''}
      onChange={(fleet) => location.assign(signInPath(tenant.id, '/', fleet))}
    />
  );
}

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
      <FleetChoice />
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
            {capitalised(rolesOf(key).join(', '))}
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
