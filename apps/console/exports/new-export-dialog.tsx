/** Asks for an export. */
import { useState } from 'react';
import type { ExportFormat } from '#client';
import { FleetField } from '../access/fleet-field.js';
import { FormDialog } from '../design/dialog.js';
import { Segmented } from '../design/fields.js';
import { rangeProblem, toApiTime } from '../design/local-time.js';
import { RangeFields } from '../design/range-fields.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { LastingStart } from './lasting-start.js';

const uses: Record<ExportFormat, string> = {
  jsonl: 'Every event of every fleet, with a signed manifest. An auditor can verify it offline.',
  csv: 'One row for each decision, with its outcome and approver. It opens in a spreadsheet.',
  ocsf: 'Events in the Open Cybersecurity Schema Framework, for a SIEM.',
};

export function NewExportDialog({ onClose }: { onClose: () => void }) {
  const { api, key } = useSession();
  const [format, setFormat] = useState<ExportFormat>(key.fleet ? 'csv' : 'jsonl');
  const [range, setRange] = useState({ from: '', to: '' });
  const [fleet, setFleet] = useState('');
  const byFleet = format !== 'jsonl';
  const onlyFleet = (byFleet && fleet) || undefined;
  const create = useChange(
    () =>
      api.exports.create({
        format,
        from: toApiTime(range.from),
        to: toApiTime(range.to),
        fleet: onlyFleet,
      }),
    { what: 'Starting the export', refreshes: ['exports'], onDone: onClose },
  );
  return (
    <FormDialog
      title="New export"
      action="Export"
      disabled={rangeProblem(range) !== undefined}
      change={create}
      onSubmit={create.submit}
      onClose={onClose}
    >
      <Segmented<ExportFormat>
        label="Format"
        options={{ ...(!key.fleet && { jsonl: 'JSON Lines' }), csv: 'CSV', ocsf: 'OCSF' }}
        value={format}
        onChange={setFormat}
      />
      <p className="faint">{uses[format]}</p>
      <RangeFields value={range} onChange={(change) => setRange({ ...range, ...change })} />
      {byFleet && <FleetField history none="All fleets" value={fleet} onChange={setFleet} />}
      <LastingStart fleet={onlyFleet} range={range} onStart={(from) => setRange({ ...range, from })} />
    </FormDialog>
  );
}
