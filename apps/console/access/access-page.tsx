/** Who and what may act: keys, people, fleets, grants, pairings and channels. Each role sees its part. */
import type { ReactNode } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import type { Role } from '#client';
import { Page, Tabs } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';
import { Channels } from './channels.js';
import { Fleets } from './fleets.js';
import { Grants } from './grants.js';
import { IdentitySettingsView } from './identity/settings-view.js';
import { Keys } from './keys.js';
import { Limits } from './limits.js';
import { Pairings } from './pairings.js';
import { People } from './people.js';

interface View {
  path: string;
  name: string;
  /** Any one will do. */
  roles: readonly Role[];
  /** Not for a key that is confined to a fleet. */
  ofOrganisation?: boolean;
  view: ReactNode;
}

const views: readonly View[] = [
  { path: 'keys', name: 'Keys', roles: ['auditor'], view: <Keys /> },
  { path: 'people', name: 'People', roles: ['auditor'], ofOrganisation: true, view: <People /> },
  { path: 'fleets', name: 'Fleets', roles: ['admin'], view: <Fleets /> },
  { path: 'grants', name: 'Grants', roles: ['approver', 'auditor'], view: <Grants /> },
  { path: 'pairing', name: 'Pairing', roles: ['admin'], view: <Pairings /> },
  { path: 'channels', name: 'Channels', roles: ['admin'], view: <Channels /> },
  { path: 'identity', name: 'Identity', roles: ['admin'], ofOrganisation: true, view: <IdentitySettingsView /> },
  { path: 'limits', name: 'Limits', roles: ['admin'], ofOrganisation: true, view: <Limits /> },
];

export function AccessPage() {
  const { may, key } = useSession();
  const open = views.filter(({ roles, ofOrganisation }) => roles.some(may) && !(ofOrganisation && key.fleet));
  return (
    <Page title="Access" about="Who may ask, who may answer, and what stands approved.">
      {open.length > 1 && (
        <Tabs label="Access" tabs={Object.fromEntries(open.map(({ path, name }) => [`/access/${path}`, name]))} />
      )}
      <Routes>
        {open.map(({ path, view }) => (
          <Route key={path} path={path} element={view} />
        ))}
        <Route path="*" element={<Navigate to={`/access/${open[0]?.path}`} replace />} />
      </Routes>
    </Page>
  );
}
