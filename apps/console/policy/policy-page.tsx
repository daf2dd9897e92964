/** The policy of the organisation or of one fleet: its editor, its history, and what is in force. */
import './policy.css';
import { Navigate, Route, Routes } from 'react-router';
import { FleetField } from '../access/fleet-field.js';
import { Page, Tabs } from '../design/surfaces.js';
import { useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { Effective } from './effective.js';
import { History } from './history.js';
import { LayerEditor } from './layer-editor.js';
import { LayerText } from './layer-text.js';

const tabs = { '/policy/history': 'History', '/policy/effective': 'In force' };

export default function PolicyPage() {
  const { key, may } = useSession();
  const [first, Layer] = may('author') ? ['Editor', LayerEditor] : ['Text', LayerText];
  const [address, change] = useQueryParams({ fleet: '' });
  const fleet = key.fleet ?? (address.fleet || null);
  const layer = (
    <FleetField
      label="Layer"
      bare
      none="Organisation"
      value={fleet ?? ''}
      onChange={(next) => change({ fleet: next })}
    />
  );
  return (
    <Page
      title="Policy"
      about="The organisation's policy is a floor. Each fleet may add a layer to it."
      actions={layer}
    >
      <Tabs label="Policy" tabs={{ '/policy': first, ...tabs }} />
      <Routes>
        <Route index element={<Layer key={fleet} fleet={fleet} />} />
        <Route path="history" element={<History key={fleet} fleet={fleet} />} />
        <Route path="effective" element={<Effective key={fleet} fleet={fleet} />} />
        <Route path="*" element={<Navigate to="/policy" replace />} />
      </Routes>
    </Page>
  );
}
