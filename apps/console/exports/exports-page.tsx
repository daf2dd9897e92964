/** What an auditor takes away, and what vouches for it. */
import { Plus } from 'lucide-react';
import { DialogButton } from '../design/dialog.js';
import { Page } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';
import { Sinks } from '../sinks/sinks.js';
import { Chain, Verifying } from './chain.js';
import { ExportList } from './export-list.js';
import { NewExportDialog } from './new-export-dialog.js';
import { Retention } from './retention.js';

export function ExportsPage() {
  const { key, may } = useSession();
  const create = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <NewExportDialog onClose={close} />}>
      New export
    </DialogButton>
  );
  // The chain runs through every fleet, so a key that is confined to one may not see it.
  const seesTheChain = key.fleet === null;
  return (
    <Page title="Exports" about="The log as a file, and the proof that nobody has changed it." actions={create}>
      {seesTheChain && <Chain />}
      <ExportList />
      {seesTheChain && may('admin') && <Sinks />}
      {seesTheChain && (
        <div className="columns">
          <Verifying />
          <Retention />
        </div>
      )}
    </Page>
  );
}
