/** The stored exports that an erasure takes with it. */
import type { StoredExport } from '#client';
import { Text } from '../actions/text.js';
import { capitalised, count, moment } from '../design/format.js';

export function extentOf({ from, to, fleet }: StoredExport): string {
  const span =
    [from && `from ${moment(from)}`, to && `until ${moment(to)}`].filter(Boolean).join(' ') || 'the whole log';
  return `${capitalised(span)}${fleet ? ` · fleet ${fleet}` : ''}`;
}

export function Withdrawals({ files }: { files: StoredExport[] }) {
  if (files.length === 0) return <p>No stored export is withdrawn.</p>;
  return (
    <>
      <p>That withdraws {count(files.length, 'stored export')}. Files that were downloaded are out of reach.</p>
      <ul className="stack" aria-label="Exports that are withdrawn">
        {files.map((file) => (
          <li key={file.id}>
            <strong>
              <Text>{file.filename}</Text>
            </strong>
            <p className="faint">
              <Text>{extentOf(file)}</Text>
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
