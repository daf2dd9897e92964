/** Groups, typed with commas between them. Only the organisation's admins set any. */
import { TextField } from '../design/fields.js';
import { useSession } from '../sign-in/session.js';

export function listIn(text: string): string[] | undefined {
  const items = text.split(',').flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : undefined;
}

export function GroupsField(field: { hint: string; value: string; onChange: (text: string) => void }) {
  return (
    useSession().key.fleet === null && <TextField {...field} label="Groups (optional)" placeholder="sre, security" />
  );
}
