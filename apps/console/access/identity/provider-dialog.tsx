/** Sets up the organisation's provider, and which of its groups give which roles. */
import type { Provider, Role, RoleMapping } from '#client';
import { FormDialog } from '../../design/dialog.js';
import { CodeField, TextField } from '../../design/fields.js';
import { itemsIn, listIn } from '../../design/typed-lists.js';
import { useEditor, type EditorProps } from './editing.js';

const roles: readonly Role[] = ['admin', 'approver', 'auditor', 'author', 'developer', 'agent'];

const mappingLine = ({ group, role, fleet }: RoleMapping) => `${group} = ${role}${fleet ? ` of ${fleet}` : ''}`;

/** A group's name may hold spaces and equals signs, as an LDAP name does. The server checks the fleet. */
function mappingIn(line: string): RoleMapping {
  const [, group, role, fleet] = /^(.*\S)\s*=\s*([a-z]+)(?:\s+of\s+(\S+))?$/i.exec(line) ?? [];
  const known = roles.find((each) => each === role?.toLowerCase());
  if (group && !known) throw new Error(`Roles: "${role}" is no role, in "${line}".`);
  if (!group || !known) throw new Error(`Roles: write GROUP = ROLE, or GROUP = ROLE of FLEET. "${line}" is neither.`);
  return { group, role: known, fleet };
}

const formOf = ({
  issuer = '',
  client_id = '',
  groups_claim = [],
  scopes = [],
  roles = [],
  ttl = '',
  access_ttl = '',
}: Partial<Provider> = {}) => ({
  issuer,
  client_id,
  secret: '',
  claim: [groups_claim].flat().join(', '),
  scopes: scopes.join(', '),
  roles: roles.map(mappingLine).join('\n'),
  ttl: String(ttl),
  accessTtl: String(access_ttl),
});

export function ProviderDialog(props: EditorProps) {
  const { sign_in } = props.settings;
  const { dialog, bound } = useEditor(props, formOf(sign_in), (form) => ({
    sign_in: {
      issuer: form.issuer,
      client_id: form.client_id,
      client_secret: form.secret.trim() || undefined,
      groups_claim: listIn(form.claim, ','),
      scopes: listIn(form.scopes, ','),
      roles: itemsIn(form.roles).map(mappingIn),
      ttl: form.ttl.trim() || undefined,
      access_ttl: form.accessTtl.trim() || undefined,
    },
  }));
  const keeps =
    sign_in?.confidential && 'Leave it empty to keep the present one, while the issuer and the client stay.';

  return (
    <FormDialog title="Single sign-on" {...dialog}>
      <TextField
        label="Issuer"
        required
        placeholder="https://login.example.com"
        {...bound('issuer')}
        hint={sign_in && "Another issuer ends every sign-in, and every developer's agent keys."}
      />
      <TextField label="Client id" required {...bound('client_id')} />
      <TextField label="Client secret" type="password" {...bound('secret')} hint={keeps} />
      <CodeField
        label="Roles"
        rows={6}
        required
        placeholder={'security = admin\nsre = approver of production\nengineering = developer'}
        {...bound('roles')}
        hint="One a line, as GROUP = ROLE or GROUP = ROLE of FLEET. The roles are admin, approver, auditor, author and developer. Whoever loses one loses what they held by it."
      />
      <div className="fields">
        <TextField label="Groups claim" placeholder="groups" {...bound('claim')} />
        <TextField label="Scopes" placeholder="profile, email" {...bound('scopes')} />
      </div>
      <div className="fields">
        <TextField label="A sign-in lasts" placeholder="8h" {...bound('ttl')} />
        <TextField label="Own agents' keys outlast it by" placeholder="14d" {...bound('accessTtl')} />
      </div>
    </FormDialog>
  );
}
