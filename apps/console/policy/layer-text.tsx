/** A layer's text and files, for somebody who may read the policy but not change it. */
import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import type { StoredPolicy } from '#client';
import { Code, Text } from '../actions/text.js';
import { SelectField } from '../design/fields.js';
import { count } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { fileOf, linesOf } from './draft.js';
import { policyName } from './file-tabs.js';
import { usePublished } from './use-draft.js';

/** A blocklist can have half a million lines. */
const mostLines = 5000;

export function LayerText({ fleet }: { fleet: string | null }) {
  return <Loaded query={usePublished(fleet)}>{(published) => <Published policy={published} />}</Loaded>;
}

function Published({ policy }: { policy: StoredPolicy }) {
  const [file, setFile] = useState('');
  const { revision, author, published_at, source, files } = policy;
  if (!author || !published_at) {
    return (
      <Card>
        <Empty icon={ScrollText} title="This layer is empty">
          Nothing has been published for it.
        </Empty>
      </Card>
    );
  }
  const names = Object.keys(files);
  const options = { '': policyName, ...Object.fromEntries(names.map((name) => [name, name])) };
  const chooser = names.length > 0 && (
    <SelectField<string> label="File" bare options={options} value={file} onChange={setFile} />
  );
  const lines = linesOf(fileOf(policy, file) ?? source);
  return (
    <Card title={`Revision ${revision}`} actions={chooser}>
      <div className="stack tight">
        <p className="faint">
          Published by <Text>{author.id}</Text>, <When time={published_at} />. Your key can read it, but not change it.
        </p>
        <pre className="patch" tabIndex={0} role="group" aria-label="The whole text">
          {lines.slice(0, mostLines).map((text, index) => (
            <span key={index} data-number={index + 1}>
              <Code>{text}</Code>
            </span>
          ))}
        </pre>
        {lines.length > mostLines && (
          <p className="faint">
            And {count(lines.length - mostLines, 'more line')}; <code>gatehouse policy show --json</code> has them all.
          </p>
        )}
      </div>
    </Card>
  );
}
