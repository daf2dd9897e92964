/** Exports, with the progress of those that are running. */
import { Download, FileArchive } from 'lucide-react';
import type { Export } from '#client';
import { Text } from '../actions/text.js';
import { capitalised, moment, number } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card, Progress } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { extentOf } from './withdrawals.js';

const isUnderWay = ({ status }: Export) => status === 'pending' || status === 'running';

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString('en', { maximumFractionDigits: 1 })} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

function expiryText({ status, detail, expires_at, retention_withdraws_at }: Export): string | null {
  if (retention_withdraws_at)
    return `Download it before ${moment(retention_withdraws_at)}, when retention erases a decision in it. An export that starts later lasts longer.`;
  return status === 'done' && expires_at ? `Expires on ${moment(expires_at)}.` : detail;
}

/** Asks first whether the file is still there, because a page never learns that a download was refused. */
function DownloadLink({ file: { id, filename } }: { file: Export }) {
  const { api } = useSession();
  const href = `/v1/exports/${id}/download`;
  const download = useChange(
    async () => {
      const { status, detail } = await api.exports.get(id);
      if (status !== 'done') throw new Error(`${detail} Ask for a new export.`);
      Object.assign(document.createElement('a'), { href, download: '' }).click();
    },
    { what: `Downloading ${filename}`, refreshes: ['exports'] },
  );
  return (
    <a
      className="button"
      href={href}
      download
      aria-label={`Download ${filename}`}
      onClick={(event) => {
        event.preventDefault();
        if (event.detail < 2) download.submit();
      }}
    >
      <Download />
      Download
    </a>
  );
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
          <Text>{extentOf(file)}</Text>
        </p>
        <p className="faint">{expiryText(file)}</p>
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
    cell: (file) => file.status === 'done' && <DownloadLink file={file} />,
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
    <Card
      flush
      title="Files"
      about="A file is kept for seven days, or until a decision in it is erased. Asking for an export and downloading it are both on the record."
    >
      <Loaded query={files}>
        {(rows) => <Table label="Exports" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
      </Loaded>
      <LoadMore query={files} />
    </Card>
  );
}
