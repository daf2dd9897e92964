/** Adds or changes one workload rule. */
import { useState } from 'react';
import { defaultAudience, type EnvType, type Workload } from '#client';
import { labelWords } from '#contract';
import { FormDialog } from '../../design/dialog.js';
import { Checkbox, CodeField, SelectField, TextField } from '../../design/fields.js';
import { Notice } from '../../design/surfaces.js';
import { itemsIn } from '../../design/typed-lists.js';
import { useSession } from '../../sign-in/session.js';
import { backends } from '../backends.js';
import { FleetField } from '../fleet-field.js';
import { LabelsField, labelsIn } from '../labels.js';
import { useEditor, type EditorProps } from './editing.js';

export const claimLines = (claims: Workload['claims']): string[] =>
  Object.entries(claims).flatMap(([name, globs]) => [globs].flat().map((glob) => `${name}=${glob}`));

function claimsIn(text: string): Workload['claims'] {
  const claims = new Map<string, string[]>();
  for (const line of itemsIn(text)) {
    const [, name, glob] = /^([^=]*[^=\s])\s*=\s*(.+)$/.exec(line) ?? [];
    if (!name || !glob) throw new Error(`Claims: write NAME=GLOB, such as repository=acme/*. "${line}" is not one.`);
    claims.set(name, [...(claims.get(name) ?? []), glob]);
  }
  return Object.fromEntries(claims);
}

function keysIn(text: string): Workload['jwks'] {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new Error('Public keys: this is not JSON. Paste the whole key set, from {"keys": to the end.');
  }
}

/** Without `rule` it adds one. */
export function WorkloadDialog({ rule, ...props }: EditorProps & { rule?: Workload }) {
  const { tenant } = useSession();
  const [unattended, setUnattended] = useState(rule?.unattended ?? false);
  const initial = {
    name: rule?.name ?? '',
    issuer: rule?.issuer ?? 'https://token.actions.githubusercontent.com',
    audience: rule?.audience ?? defaultAudience(tenant.id),
    claims: claimLines(rule?.claims ?? {}).join('\n'),
    fleet: rule?.fleet ?? 'default',
    backend: (rule?.env_type ?? 'local') as string,
    owner: rule?.owner ?? '',
    ttl: String(rule?.ttl ?? ''),
    labels: labelWords(rule?.labels).join('\n'),
    jwks: rule?.jwks ? JSON.stringify(rule.jwks) : '',
  };
  const { dialog, bound } = useEditor(props, initial, ({ name, issuer, audience, fleet, ...form }, { workloads }) => {
    const written: Workload = {
      name,
      issuer,
      audience,
      fleet,
      unattended,
      claims: claimsIn(form.claims),
      env_type: form.backend as EnvType,
      owner: form.owner.trim() || undefined,
      ttl: form.ttl.trim() || undefined,
      labels: labelsIn(form.labels),
      jwks: keysIn(form.jwks),
    };
    return {
      workloads: rule ? workloads.map((each) => (each.name === rule.name ? written : each)) : [...workloads, written],
    };
  });

  return (
    <FormDialog title={rule ? 'Change a workload' : 'Add a workload'} {...dialog}>
      {rule && (
        <Notice tone="ask">
          Any change but to how long a key lasts, or an added public key, ends its keys and denies their waiting
          requests.
        </Notice>
      )}
      <div className="fields">
        <TextField label="Name" required maxLength={128} {...bound('name')} />
        <FleetField {...bound('fleet')} />
      </div>
      <TextField label="Issuer" required {...bound('issuer')} />
      <TextField label="Audience" required {...bound('audience')} />
      <CodeField
        label="Claims"
        rows={3}
        required
        placeholder={'repository_owner_id=123456\nref=refs/heads/main'}
        {...bound('claims')}
        hint="One a line, and one must name the owner. Repeat a claim to accept any of its values."
      />
      <div className="fields">
        <SelectField<string> label="Runs in" options={backends} {...bound('backend')} />
        <TextField label="Owner (optional)" maxLength={128} {...bound('owner')} />
        <TextField label="A key lasts" placeholder="1h" {...bound('ttl')} />
      </div>
      <Checkbox label="Unattended: nobody is there to answer" value={unattended} onChange={setUnattended} />
      <LabelsField {...bound('labels')} hint="Beside those from its claims. {NAME} stands for a claim's value." />
      <CodeField
        label="Public keys (optional)"
        rows={2}
        placeholder='{"keys": […]}'
        {...bound('jwks')}
        hint="For an issuer that the server cannot reach."
      />
    </FormDialog>
  );
}
