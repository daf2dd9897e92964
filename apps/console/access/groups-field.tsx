/** Groups, typed one a line, since an LDAP name has commas. Only the organisation's admins set any. */
import { CodeField } from '../design/fields.js';
import { useSession } from '../sign-in/session.js';

export function GroupsField({ hint, ...field }: { hint: string; value: string; onChange: (text: string) => void }) {
  if (useSession().key.fleet !== null) return null;
  return <CodeField {...field} label="Groups (optional)" rows={2} placeholder="sre" hint={`One a line. ${hint}`} />;
}
