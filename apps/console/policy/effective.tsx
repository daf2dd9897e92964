/** What is in force for a fleet once the layers are put together, and where each part comes from. */
import { useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import type { EffectiveLayers } from '#client';
import { Code, Text } from '../actions/text.js';
import { sourceName, VerdictBadge, verdictIcons } from '../actions/verdicts.js';
import { TextField } from '../design/fields.js';
import { count, number } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { Badge, Card, Notice } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { useDebounced } from '../design/time.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { NoEffect } from './comparison.js';
import { pollEvery, useNewestRevision } from './publications.js';
import { RuleDetails } from './rule-details.js';

type Entry = EffectiveLayers['rules'][number];

const mostRows = 200;

const key: Column<Entry> = {
  name: 'Key',
  kind: 'plain',
  cell: (entry) => (
    <span title={entry.key}>
      <Text>{entry.key}</Text>
    </span>
  ),
};
const value: Column<Entry> = { name: 'Value', kind: 'plain', cell: (entry) => <Code>{String(entry.value)}</Code> };
const rule: Column<Entry> = {
  name: 'Rule',
  kind: 'main',
  cell: (entry) => (
    <>
      {entry.rule ? <RuleDetails rule={entry.rule} /> : <Code>{String(entry.value)}</Code>}{' '}
      {entry.no_effect && <Badge tone="ask">No effect</Badge>}
      {entry.no_effect && <NoEffect why={entry.no_effect} />}
    </>
  ),
};
const origin: Column<Entry> = {
  name: 'From',
  kind: 'plain',
  cell: ({ source, file, line }) =>
    source === 'builtin' ? (
      <span className="faint">default</span>
    ) : (
      <Badge tone={source === 'org' ? 'neutral' : 'accent'}>
        <Text>{[sourceName(source), file, line && `line ${line}`].filter(Boolean).join(', ')}</Text>
      </Badge>
    ),
};

/** The settings that decide what no rule covers, under their names in `defaults`. */
const defaults: Record<string, [key: string, covers: string]> = {
  'approvals.default': ['defaults.command', 'A command that is not known to be read-only'],
  'defaults.file_read': ['defaults.file_read', 'Reading a file'],
  'defaults.file_write': ['defaults.file_write', 'Writing or deleting a file'],
  'defaults.url': ['defaults.url', 'Reaching a host'],
  'defaults.tool': ['defaults.tool', 'Calling an MCP tool'],
};
const covered: Column<Entry> = { name: 'Action', kind: 'main', cell: (entry) => defaults[entry.key]?.[1] };
const defaultKey: Column<Entry> = { name: 'Key', kind: 'plain', cell: (entry) => defaults[entry.key]?.[0] };
const verdict: Column<Entry> = {
  name: 'Verdict',
  kind: 'plain',
  cell: (entry) => <VerdictBadge verdict={oneOf(verdictIcons, String(entry.value), 'deny')} />,
};

/** Shared files are too long to send, so the server looks up what may be a site. */
const siteIn = (text: string) => (/^\S{1,1000}[.:]\S{1,1000}$/.test(text) ? text : undefined);

/** A null fleet gives the organisation's layer alone. */
export function Effective({ fleet }: { fleet: string | null }) {
  const { api, key: own } = useSession();
  const [address, change] = useQueryParams({ as_of: '', find: '' });
  const [typed, setTyped] = useState(address.as_of.replace(/\D/g, ''));
  const [sought, setSought] = useState(address.find);
  const asOf = useDebounced(typed, 300);
  const revision = asOf === '' ? undefined : Number(asOf);
  const settled = useDebounced(sought.trim(), 300);
  const site = siteIn(settled);
  const { data: newest } = useNewestRevision();
  const effective = useQuery({
    queryKey: ['policy', 'effective', fleet, revision, revision ?? newest, site],
    queryFn: async () => ({
      ...(await (fleet ? api.policy.effective(fleet, revision, site) : api.policy.effectiveForOrg(revision, site))),
      site,
    }),
    // The rules stay while a site is looked up, but never under another revision's number.
    placeholderData: (shown, last) => (last?.queryKey[3] === revision ? shown : undefined),
    // A fleet's key is not told of the organisation's revisions.
    ...(own.fleet && revision === undefined && { refetchInterval: pollEvery }),
  });
  function type(text: string) {
    const digits = text.replace(/\D/g, '').slice(0, 9);
    setTyped(digits);
    change({ as_of: digits });
  }
  return (
    <>
      <TextField
        label="As of revision"
        className="as-of-revision"
        placeholder="Latest"
        inputMode="numeric"
        value={typed}
        onChange={type}
      />
      <Loaded query={effective}>{(policy) => <InForce policy={policy} sought={sought} onSeek={setSought} />}</Loaded>
    </>
  );
}

interface InForceProps {
  /** `site` is what was looked up for it. */
  policy: EffectiveLayers & { site?: string };
  sought: string;
  onSeek: (text: string) => void;
}

function InForce({ policy, sought, onSeek }: InForceProps) {
  const { fleet, policy_revision, settings, rules, shared_files, overruled, site, site_rule } = policy;
  const files = shared_files.map(({ file, source, rules: size }) => ({
    key: 'shared file',
    value: `${file} (${count(size, 'rule')})`,
    source,
  }));
  const blocking = site_rule && site === sought.trim() ? [site_rule] : [];
  const isSought = (entry: Entry) =>
    `${entry.key} ${entry.rule ? 'rule.' : ''}${entry.value}`.toLowerCase().includes(sought.trim().toLowerCase()) &&
    !blocking.some((found) => found.value === entry.value && found.source === entry.source);
  const matching = [...blocking, ...[...rules, ...files].filter(isSought)];
  const isLookingUp = siteIn(sought.trim()) !== site;
  const monitoring = settings.find((entry) => entry.key === 'enforcement' && entry.value === 'monitor');
  const filter = (
    <TextField label="Filter the rules" bare type="search" placeholder="Filter" value={sought} onChange={onSeek} />
  );
  const empty = sought ? (
    <Empty icon={ScrollText} title={isLookingUp ? 'Looking it up…' : 'No rule matches'}>
      {files.length > 0 && !siteIn(sought.trim()) && 'To search the shared files, type a whole domain.'}
    </Empty>
  ) : (
    <Empty icon={ScrollText} title="No rules of your own">
      The built-in rules hold.
    </Empty>
  );
  return (
    <>
      {monitoring && (
        <Notice tone="ask">
          <strong>This policy is only monitored.</strong>{' '}
          {monitoring.source === 'org'
            ? 'Nothing is stopped but by the hardline floor or a freeze.'
            : "Nothing is stopped but by the organisation's own policy, the hardline floor or a freeze."}{' '}
          The log records what would have happened.
        </Notice>
      )}
      {overruled.map(({ path, line, message }) => (
        <Notice key={`${path}:${line}`} tone="ask">
          <strong>Line {line} of this fleet's layer is overruled.</strong> <Text>{message}</Text>
        </Notice>
      ))}
      <Card
        flush
        title={fleet ? `Rules for the fleet ${fleet}` : "The organisation's rules"}
        about={`Beside the built-in rules, as of revision ${policy_revision}.${fleet ? '' : ' A fleet may add to them.'}`}
        actions={filter}
      >
        <Table
          label="Rules in force"
          rows={matching.slice(0, mostRows)}
          columns={[rule, key, origin]}
          keyOf={(_, index) => index}
          empty={empty}
        />
        {matching.length > mostRows && (
          <p className="load-more faint">{number(matching.length - mostRows)} more match. Filter to find one.</p>
        )}
      </Card>
      <Card flush title="Defaults" about="The verdict for what no allow rule or allowlist entry covers.">
        <Table
          label="Defaults in force"
          rows={settings.filter((entry) => entry.key in defaults)}
          columns={[covered, verdict, defaultKey, origin]}
          keyOf={(entry) => entry.key}
        />
      </Card>
      <Card flush title="Settings">
        <Table
          label="Settings in force"
          rows={settings.filter((entry) => !(entry.key in defaults))}
          columns={[{ ...key, kind: 'main' }, value, origin]}
          keyOf={(entry) => entry.key}
        />
      </Card>
    </>
  );
}
