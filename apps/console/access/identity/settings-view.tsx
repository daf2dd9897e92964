/** The identity settings: single sign-on, workloads, and separation of duties. */
import { useQuery } from '@tanstack/react-query';
import { Plus, Workflow } from 'lucide-react';
import type { IdentitySettings, Workload } from '#client';
import { visible } from '#contract';
import { Text } from '../../actions/text.js';
import { Button } from '../../design/button.js';
import { Confirm } from '../../design/confirm.js';
import { DialogButton } from '../../design/dialog.js';
import { Failure } from '../../design/failure.js';
import { count } from '../../design/format.js';
import { Empty, Loaded } from '../../design/states.js';
import { Badge, Card, Facts, Notice, Snippet } from '../../design/surfaces.js';
import { Table, type Column } from '../../design/table.js';
import { useChange } from '../../requests/use-change.js';
import { useSession } from '../../sign-in/session.js';
import { refreshes, useReplace } from './editing.js';
import { ProviderDialog } from './provider-dialog.js';
import { claimLines, WorkloadDialog } from './workload-dialog.js';

type Props = { settings: IdentitySettings };

function SingleSignOn({ settings }: Props) {
  const { tenant } = useSession();
  const replace = useReplace(settings);
  const { sign_in, redirect_uri } = settings;
  const actions = (
    <>
      {sign_in && (
        <Confirm
          action="Remove"
          subject="single sign-on"
          run={() => replace({ sign_in: null })}
          refreshes={refreshes}
          confirmation="Single sign-on is removed."
        >
          <p>
            Every sign-in through the provider ends, and so does every key that a developer got for their own agent.
          </p>
        </Confirm>
      )}
      <DialogButton
        look={sign_in ? undefined : 'primary'}
        dialog={(close) => <ProviderDialog settings={settings} onClose={close} />}
      >
        {sign_in ? 'Change' : 'Set up'}
      </DialogButton>
    </>
  );
  return (
    <Card
      title="Single sign-on"
      about="People sign in with your OpenID Connect provider, and their groups give their roles."
      actions={actions}
    >
      <div className="stack">
        {sign_in && (
          <Facts
            across
            facts={{
              Issuer: <Text>{sign_in.issuer}</Text>,
              Client: <Text>{`${sign_in.client_id}, ${sign_in.confidential ? 'with a' : 'with no'} secret`}</Text>,
              Roles: `${count(sign_in.roles.length, 'role')}, listed under People`,
            }}
          />
        )}
        <div className="stack tight">
          <p className="faint">The redirect URI, to register with the provider</p>
          <Snippet text={redirect_uri} label="the redirect URI" />
        </div>
        {sign_in && (
          <div className="stack tight">
            <p className="faint">The link that people sign in with</p>
            <Snippet text={`${new URL(redirect_uri).origin}/?tenant=${tenant.id}`} label="the link" />
          </div>
        )}
      </div>
    </Card>
  );
}

function Workloads({ settings }: Props) {
  const { tenant } = useSession();
  const replace = useReplace(settings);
  const columns: Column<Workload>[] = [
    {
      name: 'Name',
      kind: 'main',
      cell: ({ name, issuer, claims }) => (
        <div>
          <strong>
            <Text>{name}</Text>
          </strong>
          <p className="faint">
            <Text>{[issuer, ...claimLines(claims)].join(' · ')}</Text>
          </p>
        </div>
      ),
    },
    { name: 'Fleet', cell: ({ fleet }) => fleet },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (rule) => (
        <div className="row">
          <DialogButton
            aria-label={`Change ${visible(rule.name)}`}
            dialog={(close) => <WorkloadDialog settings={settings} rule={rule} onClose={close} />}
          >
            Change
          </DialogButton>
          <Confirm
            action="Remove"
            subject={visible(rule.name)}
            run={() => replace({ workloads: settings.workloads.filter((other) => other !== rule) })}
            refreshes={refreshes}
            confirmation="The workload is removed."
          >
            <p>Its keys stop working at once, and their waiting requests are denied.</p>
          </Confirm>
        </div>
      ),
    },
  ];
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <WorkloadDialog settings={settings} onClose={close} />}>
      Add a workload
    </DialogButton>
  );
  const about = (
    <>
      CI jobs and pods exchange their own tokens for keys, given <code>GATEHOUSE_TENANT={tenant.id}</code>.
    </>
  );
  return (
    <Card flush title="Workloads" about={about} actions={add}>
      <Table
        label="Workloads"
        rows={settings.workloads}
        columns={columns}
        keyOf={({ name }) => name}
        empty={<Empty icon={Workflow} title="No workload is trusted" />}
      />
    </Card>
  );
}

function Duties({ settings }: Props) {
  const replace = useReplace(settings);
  const isOn = settings.separation_of_duties;
  const toggle = (
    <Confirm
      action={isOn ? 'Turn off' : 'Turn on'}
      subject="separation of duties"
      run={() => replace({ separation_of_duties: !isOn })}
      refreshes={refreshes}
      confirmation="The setting is saved."
    >
      <p>
        {isOn
          ? 'An admin will again be able to approve with a second key of their own making.'
          : 'Keys that one person issued will count as one person, and the grants of people who have left end now.'}
      </p>
    </Confirm>
  );
  return (
    <Card title="Separation of duties" actions={toggle}>
      <p>
        <Badge tone={isOn ? 'allow' : 'ask'}>{isOn ? 'On' : 'Off'}</Badge> With it, a fleet's admin cannot make
        approvers, mark a key as isolated or erase. A key counts as its issuer wherever a second person is needed, and a
        person's grants end with their access.
      </p>
    </Card>
  );
}

function IssuerTests() {
  const { api } = useSession();
  const test = useChange(api.identity.test, { what: 'Testing the issuers' });
  const actions = (
    <Button busy={test.isPending} onClick={() => test.submit()}>
      Test
    </Button>
  );
  return (
    <Card title="Issuers" actions={actions}>
      <div className="stack tight">
        <p className="faint">
          Whether the server can read each issuer's settings and keys. Only a sign-in tries the client id, its secret
          and the redirect URI.
        </p>
        <Failure error={test.error} />
        {test.data?.items.map(({ subject, issuer, error }, at) => (
          <Notice key={at} tone={error ? 'deny' : 'allow'}>
            <Text>{`${subject}, ${issuer}: ${error ?? 'It can.'}`}</Text>
          </Notice>
        ))}
      </div>
    </Card>
  );
}

export function IdentitySettingsView() {
  const query = useQuery({ queryKey: ['identity'], queryFn: useSession().api.identity.get });
  return (
    <Loaded query={query}>
      {(settings) => (
        <>
          {settings.warnings.map((warning) => (
            <Notice key={warning} tone="ask">
              <Text>{warning}</Text>
            </Notice>
          ))}
          <SingleSignOn settings={settings} />
          <Workloads settings={settings} />
          {(settings.sign_in || settings.workloads.some(({ jwks }) => !jwks)) && <IssuerTests />}
          <Duties settings={settings} />
        </>
      )}
    </Loaded>
  );
}
