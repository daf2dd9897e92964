/** Who and what may act: keys, fleets, grants, pairings and channels. An approver sees the grants alone. */
import { Navigate, Route, Routes } from 'react-router';
import { Page, Tabs } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';
import { Channels } from './channels.js';
import { Fleets } from './fleets.js';
import { Grants } from './grants.js';
import { Keys } from './keys.js';
import { Pairings } from './pairings.js';

const views = [
  { path: 'keys', name: 'Keys', role: 'admin', view: <Keys /> },
  { path: 'fleets', name: 'Fleets', role: 'admin', view: <Fleets /> },
  { path: 'grants', name: 'Grants', role: 'approver', view: <Grants /> },
  { path: 'pairing', name: 'Pairing', role: 'admin', view: <Pairings /> },
  { path: 'channels', name: 'Channels', role: 'admin', view: <Channels /> },
] as const;

export function AccessPage() {
  const { may } = useSession();
  const open = views.filter(({ role }) => may(role));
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
