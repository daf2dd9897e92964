/** Who is signed in, their choice of theme, and the way out. */
import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import { useState } from 'react';
import { Text } from '../actions/text.js';
import { IconButton } from '../design/button.js';
import { Segmented } from '../design/fields.js';
import { toast } from '../design/toasts.js';
import { capitalised } from '../design/words.js';
import { useSession } from '../sign-in/session.js';
import { applyTheme, savedTheme, themes } from './theme.js';

export function Account() {
  const { api, key } = useSession();
  const [theme, setTheme] = useState(savedTheme);
  const signOut = useMutation({
    mutationFn: api.signOut,
    onError: (error) => toast(`You are still signed in. ${error.message}`, 'deny'),
    onSuccess() {
      sessionStorage.clear();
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
        <IconButton label="Sign out" icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()} />
      </div>
    </div>
  );
}
