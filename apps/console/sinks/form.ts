/** A sink's settings as they are typed, and the request that they make. */
import type { NewSink, Sink, SinkChange, SinkKind } from '#client';

export const kinds = { webhook: 'Webhook', splunk: 'Splunk', otlp: 'OTLP', s3: 'S3' };
export const formats = { events: 'Events', ocsf: 'OCSF' };
export const starts = { beginning: "The log's first event", now: 'Now' };
export const lockModes = { none: 'None', governance: 'Governance', compliance: 'Compliance' };

export function formOf(sink?: Sink) {
  const { index, sourcetype, region, object_lock, segment_seconds } = sink?.options ?? {};
  return {
    name: sink?.name ?? '',
    url: '',
    secret: '',
    token: '',
    headers: '',
    index: index ?? '',
    sourcetype: sourcetype ?? '',
    accessKeyId: '',
    secretAccessKey: '',
    sessionToken: '',
    region: region ?? '',
    segmentSeconds: String(segment_seconds ?? ''),
    lockMode: object_lock?.mode ?? 'none',
    lockDays: String(object_lock?.days ?? ''),
  };
}
export type Form = Record<keyof ReturnType<typeof formOf>, string>;

/** A secret that is left empty stays as it is. */
const ifGiven = (text: string) => text.trim() || undefined;

/** Any other setting that is left empty is removed. */
const orNone = (text: string) => text.trim() || null;

function numberOf(label: string, text: string): number {
  if (/^\d+$/.test(text.trim())) return Number(text);
  throw new Error(`${label}: write a whole number.`);
}

function headersOf(text: string): Record<string, string> | undefined {
  const entries = text.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [, name, value] = /^\s*([^\s:=]+)\s*[:=]\s*(\S.*)$/.exec(line) ?? [];
    if (!name || !value) throw new Error(`Headers, line ${index + 1}: write a name, a colon and the value.`);
    return [[name, value.trim()] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function settingsOf(kind: SinkKind, form: Form): SinkChange {
  const common = { name: ifGiven(form.name), url: ifGiven(form.url) };
  const token = ifGiven(form.token);
  if (kind === 'splunk') return { ...common, token, index: orNone(form.index), sourcetype: orNone(form.sourcetype) };
  if (kind === 'otlp') return { ...common, token, headers: headersOf(form.headers) };
  if (kind === 'webhook') return { ...common, token, headers: headersOf(form.headers), secret: ifGiven(form.secret) };
  const mode = form.lockMode;
  return {
    ...common,
    access_key_id: ifGiven(form.accessKeyId),
    secret_access_key: ifGiven(form.secretAccessKey),
    session_token: ifGiven(form.sessionToken),
    region: orNone(form.region),
    segment_seconds: form.segmentSeconds.trim() ? numberOf('Seconds between segments', form.segmentSeconds) : null,
    object_lock:
      mode === 'governance' || mode === 'compliance' ? { mode, days: numberOf('Days locked', form.lockDays) } : null,
  };
}

/** The form requires what each kind needs, and the server checks it again. */
export const newSinkOf = (kind: SinkKind, form: Form, { format, start }: Pick<NewSink, 'format' | 'start'>) =>
  ({ kind, ...settingsOf(kind, form), format: kind === 's3' ? undefined : format, start }) as NewSink;
