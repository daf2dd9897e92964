/** The what-ifs, folded away until one is set: most dry runs need none. */
import { useState } from 'react';
import { CodeField, TextField } from '../design/fields.js';
import { moment } from '../design/format.js';
import { isTime, toTyped, unfinished } from '../design/local-time.js';
import { Badge } from '../design/surfaces.js';
import { whatIfNames, type WhatIfs } from './what-ifs.js';

interface WhatIfProps {
  value: WhatIfs;
  onChange: (change: Partial<WhatIfs>) => void;
}

/** It is typed in the browser's zone and kept in UTC, so that a link means the same moment to everybody. */
function TimeField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const [typed, setTyped] = useState(() => (isTime(value) ? Object.values(toTyped(value)).join('T') : ''));
  return (
    <TextField
      label="Time"
      type="datetime-local"
      max="9998-12-31T23:59"
      hint={isTime(value) ? moment(value) : 'Leave it empty for the current time.'}
      value={typed}
      onChange={(text) => {
        setTyped(text);
        onChange(isTime(text) ? new Date(text).toISOString() : '');
      }}
      // An input that is half typed has no value, and fires no change.
      onKeyUp={({ currentTarget: input }) => input.value || onChange(input.validity.badInput ? unfinished : '')}
    />
  );
}

export function WhatIfFields({ value, onChange }: WhatIfProps) {
  const set = whatIfNames.filter((name) => value[name].trim() !== '').length;
  // Every past decision brings its agent's name, which alone is no reason to unfold.
  const [startsOpen] = useState(set > (value.agent ? 1 : 0));
  const bound = (name: keyof WhatIfs) => ({
    value: value[name],
    onChange: (text: string) => onChange({ [name]: text }),
  });
  return (
    <details className="what-ifs" open={startsOpen}>
      <summary>Who, where and when {set > 0 && <Badge tone="accent">{set} set</Badge>}</summary>
      <div className="stack">
        <div className="fields">
          <TextField label="Agent's name" {...bound('agent')} />
          <TextField label="Owner" {...bound('owner')} />
        </div>
        <CodeField label="Labels" rows={2} placeholder="NAME=VALUE, one a line" {...bound('labels')} />
        <div className="fields">
          <TextField label="Cluster" placeholder="kube_context" {...bound('kube_context')} />
          <TextField label="Cloud profile" {...bound('cloud_profile')} />
          <TextField label="Repository" {...bound('repository')} />
          <TextField label="Branch" {...bound('branch')} />
        </div>
        <TextField label="Workspace" {...bound('workspace')} />
        <CodeField label="Unsaved work" rows={2} placeholder="Paths, one a line" {...bound('unsaved')} />
        <TimeField {...bound('at')} />
      </div>
    </details>
  );
}
