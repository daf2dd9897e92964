/** Segments of the log in a bucket. Each is a signed `jsonl` export. */
import { hash } from 'node:crypto';
import aws4 from 'aws4';
import { day } from '#compliance';
import type { Span } from '#platform';
import type { ConfigOf } from '../configs.js';
import { joined, type Batch, type Destination, type SinkId } from './destination.js';
import { answerBytes, succeeded, type Receiver } from './receiver.js';

/** Milliseconds. Long enough to prove that the bucket takes locks, whatever the clocks' skew. */
const testLock = 3_600_000;

export const regionOf = ({ url, region }: Pick<ConfigOf<'s3'>, 'url' | 'region'>): string =>
  region ??
  /[.-]([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:vpce\.)?amazonaws\.com(?:\.cn)?$/.exec(new URL(url).hostname)?.[1] ??
  'us-east-1';

/** Names sort in the log's order. The hash keeps a log that was restored from a backup from overwriting the other history. */
function nameOf({ first, last, items }: Batch): string {
  const padded = (seq: number) => String(seq).padStart(12, '0');
  return `${items[0]?.at.slice(0, 10)}_${padded(first)}-${padded(last)}_${items.at(-1)?.hash.slice(0, 8)}.jsonl`;
}

function explanationOf(xml: string): string {
  const element = (name: string) => new RegExp(`<${name}>([^<]*)</${name}>`).exec(xml)?.[1];
  const [code, message] = [element('Code'), element('Message')];
  return [message, code && `(${code})`].filter(Boolean).join(' ');
}

export function s3(
  { tenantId }: SinkId,
  config: ConfigOf<'s3'>,
  receiver: Receiver,
  manifestOf: (span: Span) => Promise<string>,
): Destination {
  const lock = config.object_lock;
  const credentials = {
    accessKeyId: config.access_key_id,
    secretAccessKey: config.secret_access_key,
    sessionToken: config.session_token ?? undefined,
  };

  async function put(name: string, type: string, text: string, lockedFor: number) {
    const url = new URL(config.url);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${tenantId}/${name}`;
    const body = Buffer.from(text);
    const unsigned = {
      'content-type': type,
      // S3 refuses a lock without a checksum, also one that the bucket applies by default.
      'content-md5': hash('md5', body, 'base64'),
      ...(lock && {
        'x-amz-object-lock-mode': lock.mode.toUpperCase(),
        'x-amz-object-lock-retain-until-date': new Date(Date.now() + lockedFor).toISOString(),
      }),
    };
    const request = { service: 's3', region: regionOf(config), method: 'PUT', host: url.host, path: url.pathname };
    const signed = aws4.sign({ ...request, headers: unsigned, body }, credentials);
    const headers = Object.fromEntries(
      Object.entries(signed.headers ?? {}).map(([key, value]) => [key, String(value)]),
    );
    const answer = await receiver.request({ method: 'PUT', url, headers, body, maxBytes: answerBytes });
    if (!succeeded(answer)) throw receiver.failure(answer, explanationOf(answer.body));
  }

  return {
    maxBytes: 16 * 1024 * 1024,
    wholeRecordsOnly: true,
    pauseSeconds: config.segment_seconds ?? 5,
    encode: (json) => `${json}\n`,
    async send(batch) {
      const segment = (await manifestOf(batch)) + joined(batch, '');
      await put(nameOf(batch), 'application/x-ndjson', segment, (lock?.days ?? 0) * day);
    },
    test: () => put('gatehouse-test.txt', 'text/plain', 'Gatehouse can write here.\n', testLock),
  };
}
