/** One revision: who published it, what it changed, and its text, which can open at a line. */
import type { StoredPolicy } from '#client';
import { Code, Text } from '../actions/text.js';
import { Dialog, DialogBody } from '../design/dialog.js';
import { count, moment } from '../design/format.js';
import { Loaded } from '../design/states.js';
import { Facts, Part } from '../design/surfaces.js';
import { Comparison } from './comparison.js';
import { fileOf, linesOf } from './draft.js';
import { policyName } from './file-tabs.js';
import { revisionName } from './rollback-dialog.js';
import { useRevision } from './use-draft.js';

interface Place {
  /** Undefined for the policy itself. */
  file?: string;
  line: number;
}

const linesAround = 4;

function Excerpt({ policy, place: { file, line } }: { policy: StoredPolicy; place: Place }) {
  const lines = linesOf((file === undefined ? policy.source : fileOf(policy, file)) ?? '');
  const first = Math.max(1, line - linesAround);
  return (
    <div className="stack tight">
      <h3>
        Line {line} of <Text>{file ?? policyName}</Text>
      </h3>
      <pre className="patch" tabIndex={0} role="group" aria-label="The rule, among its neighbours">
        {lines.slice(first - 1, line + linesAround).map((text, index) => (
          <span key={index} data-number={first + index} aria-current={first + index === line || undefined}>
            <Code>{text}</Code>
          </span>
        ))}
      </pre>
    </div>
  );
}

export function RevisionDialog({ revision, place, onClose }: { revision: number; place?: Place; onClose: () => void }) {
  function details(policy: StoredPolicy) {
    const { fleet, author, published_at, comment, restores, source, files } = policy;
    return (
      <>
        <Facts
          across
          facts={{
            Layer: fleet ?? 'Organisation',
            By: author && <Text>{author.id}</Text>,
            Published: published_at && moment(published_at),
            'Rolled back to': restores === undefined ? undefined : revisionName(restores),
          }}
        />
        {place && <Excerpt policy={policy} place={place} />}
        {comment && (
          <Part title="Comment">
            <p className="revision-comment">
              <Text>{comment}</Text>
            </p>
          </Part>
        )}
        <Part title="What it changed">
          <Comparison sides={{ to: revision, fleet }} />
        </Part>
        <details>
          <summary>
            The whole text{Object.keys(files).length > 0 && `, without its ${count(Object.keys(files).length, 'file')}`}
          </summary>
          <pre className="patch" tabIndex={0} role="group" aria-label="The whole text">
            <span>
              <Code>{linesOf(source).join('\n')}</Code>
            </span>
          </pre>
        </details>
      </>
    );
  }
  return (
    <Dialog wide title={`Revision ${revision}`} onClose={onClose}>
      <DialogBody>
        <Loaded query={useRevision(revision)}>{details}</Loaded>
      </DialogBody>
    </Dialog>
  );
}
