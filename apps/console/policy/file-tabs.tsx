/** The policy and the files that travel with it: blocklists and scan rules. */
import { FileText, Plus } from 'lucide-react';
import { useState } from 'react';
import { visible } from '#contract';
import { Confirm } from '../design/confirm.js';
import { FormDialog, DialogButton } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { fileOf, type PolicyDocument } from './draft.js';

export const policyName = 'policy.yaml';

interface FileTabsProps {
  document: PolicyDocument;
  /** Undefined for the policy itself. */
  open: string | undefined;
  onOpen: (file: string | undefined) => void;
  onEdit: (document: PolicyDocument) => void;
}

export function FileTabs({ document, open, onOpen, onEdit }: FileTabsProps) {
  function add(name: string) {
    onEdit({ ...document, files: { ...document.files, [name]: fileOf(document, name) ?? '' } });
    onOpen(name);
  }
  const remove = async () =>
    onEdit({
      ...document,
      files: Object.fromEntries(Object.entries(document.files).filter(([name]) => name !== open)),
    });
  return (
    <div className="file-tabs">
      <div role="group" aria-label="Files">
        {[undefined, ...Object.keys(document.files)].map((name) => (
          <button key={name ?? ''} type="button" aria-pressed={name === open} onClick={() => onOpen(name)}>
            <FileText />
            {visible(name ?? policyName)}
          </button>
        ))}
      </div>
      {open !== undefined && (
        <Confirm
          action="Remove"
          subject={visible(open)}
          run={remove}
          refreshes={[]}
          confirmation="The file is removed from your draft."
        >
          <p>It leaves your draft. What is in force changes only when you publish.</p>
        </Confirm>
      )}
      <DialogButton
        look="quiet"
        icon={Plus}
        data-square
        aria-label="Add a file"
        title="Add a file"
        dialog={(close) => <NewFileDialog onAdd={add} onClose={close} />}
      />
    </div>
  );
}

function NewFileDialog({ onAdd, onClose }: { onAdd: (name: string) => void; onClose: () => void }) {
  const [name, setName] = useState('');
  return (
    <FormDialog
      title="Add a file"
      action="Add"
      disabled={name.trim() === ''}
      onSubmit={() => {
        onAdd(name.trim());
        onClose();
      }}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="blocked-sites.txt"
        value={name}
        onChange={setName}
        hint="As the policy names it: a blocklist under shared_files, or scan rules in its tirith_policy_dir."
      />
    </FormDialog>
  );
}
