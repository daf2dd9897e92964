/** Exports, with the progress of those that are running. */
import { Download, FileArchive } from 'lucide-react';
import type { Export } from '#client';
import { Text } from '../actions/text.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card, Progress } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { capitalised, moment, number } from '../design/words.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';

const isUnderWay = ({ status }: Export) => status === 'pending' || status === 'running';

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString('en', { maximumFractionDigits: 1 })} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

function extentOf({ from, to, fleet }: Export): string {
  const span =
    [from && `from ${moment(from)}`, to && `until ${moment(to)}`].filter(Boolean).join(' ') || 'the whole log';
  return `${capitalised(span)}${fleet ? ` · fleet ${fleet}` : ''}`;
}

function Status({ file }: { file: Export }) {
  if (isUnderWay(file)) return <Progress label={`Exporting ${file.filename}`} fraction={file.progress} />;
  if (file.status === 'done') return <Badge tone="allow">Ready</Badge>;
  return <Badge tone={file.status === 'failed' ? 'deny' : 'neutral'}>{capitalised(file.status)}</Badge>;
}

const columns: Column<Export>[] = [
  {
    name: 'File',
    kind: 'main',
    cell: (file) => (
      <>
        <strong>
          <Text>{file.filename}</Text>
        </strong>
        <p className="faint">
          <Text>{file.detail ?? extentOf(file)}</Text>
        </p>
      </>
    ),
  },
  { name: 'Status', kind: 'plain', cell: (file) => <Status file={file} /> },
  { name: 'Records', kind: 'number', cell: ({ records }) => records !== null && number(records) },
  { name: 'Size', kind: 'number', cell: ({ bytes }) => bytes !== null && size(bytes) },
  {
    name: 'Asked by',
    cell: ({ requested_by, created_at }) => (
      <>
        <Text>{requested_by.id}</Text>, <When time={created_at} />
      </>
    ),
  },
  {
    name: 'Actions',
    kind: 'actions',
    cell: ({ id, status, filename }) =>
      status === 'done' && (
        <a className="button" href={`/v1/exports/${id}/download`} download aria-label={`Download ${filename}`}>
          <Download />
          Download
        </a>
      ),
  },
];

export function ExportList() {
  const { api } = useSession();
  const files = usePages(
    ['exports'],
    (after) => api.exports.list({ after, limit: 20 }),
    (shown) => (shown.some(isUnderWay) ? 700 : 10_000),
  );
  const empty = (
    <Empty icon={FileArchive} title="No export yet">
      Make one for an auditor, a spreadsheet or a SIEM.
    </Empty>
  );
  return (
    <Card flush title="Files" about="Asking for an export and downloading it are both on the record.">
      <Loaded query={files}>
        {(rows) => <Table label="Exports" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
      </Loaded>
      <LoadMore query={files} />
    </Card>
  );
}
