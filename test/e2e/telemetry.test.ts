import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { useMockServer } from '../support/mocks/mock-server.js';
import { describeModes } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { Api, requestFor } from '../support/tenant.js';

const collector = useMockServer();
const endpoint = useMockServer();

const spans = () =>
  collector.received
    .filter(({ path }) => path === '/v1/traces')
    .flatMap(({ json }) => json.resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans)
    .flatMap((scope) => scope.spans);

function queriesInInfra(): string[] {
  const { groups } = parse(readFileSync('infra/alerts.yaml', 'utf8'));
  const { panels } = JSON.parse(readFileSync('infra/dashboard.json', 'utf8'));
  return [...groups, ...panels].flatMap(({ rules, targets }) => rules ?? targets).map(({ expr }) => expr);
}

describeModes(
  'telemetry',
  (running) => {
    test("one trace runs from the caller through the decision and its commit into the job, and the job's log line carries it", async () => {
      const { admin, agent } = await running.server.tenant();
      await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'hook', url: endpoint.url });
      endpoint.next.push({ status: 500 });
      const [traceId, callerId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
      await agent.request('POST', '/v1/decisions', requestFor('rm -r x'), {
        traceparent: `00-${traceId}-${callerId}-01`,
      });

      const named = (name: string) =>
        eventually(() => spans().find((span) => span.traceId === traceId && span.name === name));
      const path = await Promise.all(['POST /v1/decisions', 'decide', 'commit', 'job notify'].map(named));
      expect(path.map(({ parentSpanId }) => parentSpanId)).toEqual([
        callerId,
        ...path.slice(0, -1).map(({ spanId }) => spanId),
      ]);
      const logged = running.server.program.stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(logged).toContainEqual(expect.objectContaining({ level: 'warn', msg: 'a job failed', trace_id: traceId }));
    });

    test('the dashboard and the alerts use only metrics and labels that exist, and no label names a tenant', async () => {
      const { id, agent, publish } = await running.server.tenant();
      await publish('approvals:\n  timeout: 600');
      await agent.decide('rm -r x');
      await agent.report(await agent.decide('ls'), 'ran');
      await agent.request('GET', `/v1/nowhere/${id}`);
      const scrape = async () => (await agent.request('GET', '/metrics')).text;
      await eventually(
        async () =>
          /^gatehouse_chain_checks_total/m.test(await scrape()) &&
          /^gatehouse_approvals_pending\S* [1-9]/m.test(await scrape()),
      );
      const metrics = await scrape();
      expect(metrics).not.toContain(id);

      const queries = queriesInInfra();
      expect(queries.length).toBeGreaterThan(10);
      for (const query of queries) {
        const names = query.match(/\b(gatehouse|http_server)_\w+/g)!;
        const series = metrics
          .split('\n')
          .filter((line) => names.some((name) => line.startsWith(`${name}{`) || line.startsWith(`${name} `)));
        const labels = [...query.matchAll(/(\w+)(?:=~?|!=)"|by \(([^)]+)\)/g)].flatMap(
          ([, matched, grouped]) => matched ?? grouped.split(', '),
        );
        for (const word of [...names, ...labels.map((label) => `${label}="`)])
          expect(series.join(), query).toContain(word);
      }
      await eventually(() =>
        collector.received.some(({ path, text }) => path === '/v1/metrics' && text.includes('gatehouse.decisions')),
      );
    });

    test('past its rate a key gets 429 with Retry-After, and other keys go on', async () => {
      const { agent, key } = await running.server.tenant();
      const other = await key({ role: 'agent' });
      const burst = () => Promise.all(Array.from({ length: 120 }, () => agent.request('POST', '/v1/evaluations', {})));
      const refused = await eventually(async () => (await burst()).find(({ status }) => status === 429));
      expect(refused.headers.get('retry-after')).toBe('1');
      expect((await other.decide('ls')).verdict).toBe('allow');
    });

    test('guessing at keys gets 429, while known keys and other tenants go on and a revoked one is still told so', async () => {
      const { admin, agent, key } = await running.server.tenant();
      const neighbour = await running.server.tenant();
      const revoked = await key({ role: 'agent' });
      await admin.ok('DELETE', `/v1/keys/${revoked.id}`);
      await agent.decide('ls');
      const tries = (keyOf: () => string) =>
        Promise.all(Array.from({ length: 120 }, () => new Api(agent.url, keyOf()).request('GET', '/v1/me')));
      await revoked.request('GET', '/v1/me');
      expect(new Set((await tries(() => revoked.key!)).map(({ status }) => status))).toEqual(new Set([401]));

      const guess = () => agent.key!.slice(0, -16) + randomBytes(8).toString('hex');
      const refused = await eventually(async () => (await tries(guess)).find(({ status }) => status === 429));
      expect(refused.body.detail).toContain('wrong keys');
      expect((await neighbour.agent.decide('ls')).verdict).toBe('allow');
      expect((await agent.decide('ls')).verdict).toBe('allow');
    });
  },
  () => ({
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '200',
    OTEL_METRIC_EXPORT_INTERVAL: '1000',
    GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32',
    GATEHOUSE_SCHEDULE_INTERVAL: '2',
    GATEHOUSE_KEY_RATE_LIMIT: '20',
  }),
);
