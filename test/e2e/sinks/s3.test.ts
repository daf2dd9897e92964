/** S3 sinks, against a real server. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { jsonLines, verified } from '../../support/audit.js';
import { gatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { scratchFolder } from '../../support/programs.js';
import { startS3, weed } from '../../support/s3-server.js';
import { useService } from '../../support/service.js';
import { addSink } from '../../support/sinks.js';

describe.skipIf(!weed)('an S3 sink', () => {
  const service = useService({ env: loopback });
  let s3;
  beforeAll(async () => void (s3 = await startS3()));
  afterAll(() => s3?.stop());

  const sinkTo = (url, more = {}, tenant?) => addSink(service, { kind: 's3', url, ...s3.keys, ...more }, tenant);
  const segmentsIn = async (bucket) =>
    Promise.all((await s3.list(bucket)).map(async (path) => ({ path, ...(await s3.request('GET', path)) })));

  test('writes consecutive segments that each verify, erased events included', async () => {
    const url = `${await s3.bucket('plain')}/audit/env=prod/`;
    const { id, admin, agent, auditor, settled } = await sinkTo(url, { segment_seconds: 60 });
    await settled();
    await admin.ok('POST', '/v1/erasures', { decision_id: (await agent.decide('echo forget-me')).id });
    await agent.decide('echo "héllo ✓"');
    expect((await settled()).lag_events).toBe(3);
    await service.clock.advance('1m');

    const segments = await segmentsIn('plain');
    expect(segments[0].path).toMatch(`/plain/audit/env=prod/${id}/`);
    expect(segments.flatMap(({ text }) => jsonLines(text).slice(1))).toEqual(await auditor.events());
    expect(await Promise.all(segments.map(({ text }) => verified(auditor, text)))).toMatchObject([
      { valid: true, erased: 0 },
      { valid: true, erased: 1, events: 3 },
    ]);

    const file = join(scratchFolder(), 'segment.jsonl');
    const { public_key } = await auditor.ok('GET', '/v1/signing-key');
    writeFileSync(file, segments[1].text);
    expect((await gatehouse(['verify', file, '--key', public_key])).code).toBe(0);
    expect((await verified(auditor, segments[1].text.replace('héllo', 'hello'))).valid).toBe(false);
  });

  test.each(['governance', 'compliance'])('locks each segment in %s mode', async (mode) => {
    const { settled } = await sinkTo(await s3.bucket(mode, { lock: true }), { object_lock: { mode, days: 30 } });
    expect((await settled()).state).toBe('working');
    const [{ path, headers }] = await segmentsIn(mode);
    expect(headers.get('x-amz-object-lock-mode')).toBe(mode.toUpperCase());
    const lockedFor = Date.parse(headers.get('x-amz-object-lock-retain-until-date')) - Date.now();
    expect(Math.round(lockedFor / 86_400_000)).toBe(30);
    expect((await s3.request('DELETE', `${path}?versionId=${headers.get('x-amz-version-id')}`)).status).toBe(403);
  });

  test('fails on a bucket that cannot lock, rather than write unlocked', async () => {
    const { sinks, sinkId, settled } = await sinkTo(await s3.bucket('open'), {
      object_lock: { mode: 'compliance', days: 1 },
    });
    expect(await settled()).toMatchObject({ state: 'failing', last_error: expect.stringContaining('InvalidRequest') });
    expect((await sinks.test(sinkId)).delivered).toBe(false);
    expect(await s3.list('open')).toEqual([]);
  });

  test('names a wrong key, and goes on with the right one', async () => {
    const { sinks, sinkId, settled } = await sinkTo(await s3.bucket('keys'), { secret_access_key: 'wrong' });
    expect(await settled()).toMatchObject({
      last_error: expect.stringContaining('SignatureDoesNotMatch'),
      last_error_cause: 'credentials',
    });
    await sinks.update(sinkId, s3.keys);
    expect(await settled()).toMatchObject({ state: 'working', lag_events: 0 });
    expect((await sinks.test(sinkId)).delivered).toBe(true);
  });
});
