/** What the identity settings' dialogs share. Each changes one part, and none overwrites what somebody else has changed. */
import { useState } from 'react';
import type { IdentityChange, IdentitySettings } from '#client';
import { useChange } from '../../requests/use-change.js';
import { useSession } from '../../sign-in/session.js';

export const refreshes = ['identity', 'me', 'people', 'agents', 'keys', 'grants'];

export interface EditorProps {
  settings: IdentitySettings;
  onClose: () => void;
}

export function useReplace(settings: IdentitySettings) {
  const { api } = useSession();
  return (part: IdentityChange) => api.identity.put({ ...settings, ...part }, { ifMatch: settings.revision });
}

/** A form of texts, and the change that saves what `partOf` makes of it. Both start from the settings as they were when it opened. */
export function useEditor<Form extends Record<string, string>>(
  { settings, onClose }: EditorProps,
  initial: Form,
  partOf: (form: Form, opened: IdentitySettings) => IdentityChange,
) {
  const [opened] = useState(settings);
  const [form, setForm] = useState(initial);
  const replace = useReplace(opened);
  const save = useChange(async () => replace(partOf(form, opened)), {
    what: 'Saving the identity settings',
    refreshes,
    confirmation: () => 'The settings are saved.',
    onDone: onClose,
  });
  return {
    dialog: { action: 'Save', change: save, onSubmit: save.submit, onClose },
    bound: (name: keyof Form) => ({
      value: form[name],
      onChange: (value: string) => setForm({ ...form, [name]: value }),
    }),
  };
}
