/** The Helm chart on a real API server, the processes that it describes, and a real Prometheus that scrapes them. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { sections } from '../../apps/api/http/console.js';
import { authority, openssl, startTlsFront } from '../support/certificates.js';
import { Endpoint, Installation } from '../support/installation.js';
import { Cluster, hasKubernetes, helm } from '../support/kubernetes.js';
import { hasProduction } from '../support/modes.js';
import { freePort } from '../support/ports.js';
import { eventually, readJson, root, scratchFolder } from '../support/programs.js';
import { hasPrometheus, promtool, startPrometheus } from '../support/prometheus.js';
import { query } from '../support/servers.js';

const least = { image: { repository: 'gatehouse' }, existingSecret: 'gatehouse' };

describe.skipIf(!hasKubernetes)("the chart's values", () => {
  test('are refused by their place, without showing a secret', async () => {
    const shapes = await helm(['template'], {
      ...least,
      api: { replica: 3, processes: 'many' },
      runAsUser: 0,
      secretEnv: { GATEHOUSE_SECRET_KEY: 'hunter2', GATEHOUSE_MODEL_KEY: { value: 'hunter2' } },
    });
    for (const place of ['replica', 'processes', 'runAsUser', 'GATEHOUSE_SECRET_KEY', 'GATEHOUSE_MODEL_KEY'])
      expect(shapes.stderr).toContain(place);

    const senses = await helm(['template'], {
      env: { GATEHOUSE_OPERATOR_KEY: 'hunter2', GATEHOUSE_PORT: 80, GATEHOUSE_KEY_RATE_LIMIT: 5 },
      secretEnv: { GATEHOUSE_REDIS_URL: null },
      api: { processes: 'auto', autoscaling: { enabled: true, minReplicas: 9 } },
      worker: { env: { https_proxy: 'me:hunter2@proxy.test:3128' } },
      ingress: { enabled: true },
      podMonitor: { enabled: true },
    });
    expect(senses.stderr.match(/(?<=^- )\S+ \w+/gm)).toEqual([
      'image.repository is',
      'env.GATEHOUSE_OPERATOR_KEY is',
      'env.GATEHOUSE_PORT would',
      'worker.env.https_proxy is',
      'secretEnv.GATEHOUSE_REDIS_URL cannot',
      'existingSecret is',
      'api.autoscaling.minReplicas is',
      'api.processes: auto',
      'ingress.enabled needs',
      'podMonitor.enabled needs',
    ]);
    expect([shapes.code, senses.code]).toEqual([1, 1]);
    expect(shapes.stderr + senses.stderr).not.toContain('hunter2');

    for (const api of [{ processes: 3 }, { processes: 'auto', resources: { limits: { cpu: '3500m', memory: 1e9 } } }])
      expect((await helm(['template'], { ...least, api })).stderr).toMatch(/too low for 3 processes.* 1152Mi/);
  });

  test("give the package's version, several processes and Citus, and never a Secret", async () => {
    const values = {
      ...least,
      api: { processes: 4, resources: { limits: { memory: '1.5Gi' } } },
      migration: { distribute: true },
    };
    const objects = parseAllDocuments((await helm(['template'], values)).stdout).map((each) => each.toJS());
    const containers = objects.flatMap(({ spec }) => spec?.template?.spec.containers ?? []);
    const image = `gatehouse:${readJson(root, 'package.json').version}`;
    expect(containers).toMatchObject([
      { image, args: ['serve', '--no-worker', '--processes=4'] },
      { image, args: ['worker'] },
      { image, args: ['migrate', '--distribute'] },
    ]);
    expect(objects.map(({ kind }) => kind)).not.toContain('Secret');
  });
});

test.skipIf(!hasPrometheus)('each alert fires on the series that it is for, and not on those of a new pod', () => {
  const [rules, tests] = ['infra/alerts.yaml', 'infra/alerts.test.yaml'];
  const names = (file: string, pattern: RegExp) => readFileSync(file, 'utf8').match(pattern)?.sort();
  expect(names(tests, /(?<=alertname=")\w+/g)).toEqual(names(rules, /(?<=alert: )\w+/g));
  expect(execFileSync(promtool!, ['test', 'rules', tests], { encoding: 'utf8' })).toContain('SUCCESS');
});

describe.skipIf(!hasKubernetes || !hasPrometheus || !hasProduction || !openssl)('a release', () => {
  const role = `service_${randomBytes(4).toString('hex')}`;
  const servers = process.env.GATEHOUSE_TEST_DATABASE_URL!;
  let cluster: Cluster;
  let installation: Installation;
  let prometheus: Awaited<ReturnType<typeof startPrometheus>> | undefined;

  beforeAll(async () => {
    cluster = new Cluster();
    installation = await Installation.postgres();
    await installation.sql(`create role ${role} login password '${role}' in role gatehouse_app`);
    await cluster.start();
  });
  afterAll(async () => {
    await Promise.all([prometheus?.stop(), cluster.stop()]);
    await installation.destroy();
    await query(servers, `drop role ${role}`);
  });

  /** The API and the workers do not own the schema, and Redis has a certificate of a private authority. */
  async function createSecrets() {
    const { GATEHOUSE_DATABASE_URL: owner, GATEHOUSE_REDIS_URL: redis, ...keys } = installation.env;
    const { port } = new URL((await startTlsFront(redis!, authority().loopback)).url);
    const stringData = {
      GATEHOUSE_DATABASE_URL: Object.assign(new URL(owner!), { username: role, password: role }).href,
      GATEHOUSE_REDIS_URL: Object.assign(new URL(redis!.replace('redis:', 'rediss:')), { port }).href,
      GATEHOUSE_SECRET_KEY: keys.GATEHOUSE_SECRET_KEY,
      GATEHOUSE_OPERATOR_KEY: keys.GATEHOUSE_OPERATOR_KEY,
    };
    await cluster.request('POST', 'secrets', { metadata: { name: 'gatehouse' }, stringData });
    await cluster.request('POST', 'secrets', { metadata: { name: 'owner' }, stringData: { url: owner } });
    await cluster.request('POST', 'configmaps', { metadata: { name: 'company' }, data: { pem: authority().pem } });
    return {
      ...least,
      env: { GATEHOUSE_HOST: '127.0.0.1' },
      certificateAuthority: { configMap: 'company', key: 'pem' },
      migration: { serviceRole: role, secretEnv: { GATEHOUSE_DATABASE_URL: { name: 'owner', key: 'url' } } },
    };
  }

  /** Runs the job that Helm waits for. `before` are the Deployments as that job found them. */
  async function release(command: string, values: object, earlierJob?: string) {
    const releasing = cluster.helm([command], values);
    const job = await Promise.race([
      eventually(async () => (await cluster.get('jobs')).items.find(({ metadata }) => metadata.uid !== earlierJob)),
      releasing.then(({ stderr }) => Promise.reject(new Error(`Helm did not wait for a job: ${stderr}`))),
    ]);
    const [before, policies] = await Promise.all([cluster.get('deployments'), cluster.get('networkpolicies')]);
    const { pod, program } = await cluster.runJob(job);
    expect(policies.items.filter(({ spec }) => selects(spec.podSelector.matchLabels, pod))).toHaveLength(1);
    expect(await releasing).toMatchObject({ code: 0 });
    return { job: job.metadata.uid, said: program.stdout, before: before.items };
  }

  const selects = (labels: object, { metadata }) =>
    Object.entries(labels).every(([name, value]) => metadata.labels[name] === value);

  async function startDeployment(component: string) {
    const started = await cluster.startPod(await cluster.get(`deployments/gatehouse-${component}`));
    const { container, pod, program, urlOf } = started;
    await eventually(() => program.stdout || !program.running, 110);
    expect(program.running, program.stderr).toBe(true);
    const probe = async (name: string) => {
      const { port, path } = container[name].httpGet;
      return (await fetch(urlOf(port) + path)).status;
    };
    const probes = Object.keys(container).filter((name) => name.endsWith('Probe'));
    expect(new Set(await Promise.all(probes.map(probe)))).toEqual(new Set([200]));
    expect(program.stderr, 'a warning about a setting').not.toContain('GATEHOUSE_');
    expect(container.securityContext.readOnlyRootFilesystem).toBe(true);
    expect(pod.spec.volumes.map(({ name }) => name)).toEqual(['tmp', 'authority']);
    expect(pod.spec.terminationGracePeriodSeconds - (container.lifecycle?.preStop.sleep.seconds ?? 0)).toBe(30);
    for (const kind of ['poddisruptionbudgets', 'networkpolicies']) {
      const { items } = await cluster.get(kind);
      expect(items.filter(({ spec }) => selects((spec.selector ?? spec.podSelector).matchLabels, pod))).toHaveLength(1);
    }
    return { ...started, probe, url: urlOf('http') };
  }

  async function checkIngress(url: string) {
    const { paths } = (await cluster.get('ingresses/gatehouse-api')).spec.rules[0].http;
    const isRouted = (asked: string) =>
      paths.some(({ path, pathType }) => asked === path || (pathType === 'Prefix' && asked.startsWith(`${path}/`)));
    const documented = Object.keys(((await (await fetch(`${url}/openapi.json`)).json()) as any).paths);
    const pages = ['', 'docs', 'openapi.json', 'assets/main.js', ...sections].map((page) => `/${page}`);
    expect([...documented, ...pages].filter((path) => !isRouted(path))).toEqual(['/metrics']);
  }

  /** The rules of the chart's PrometheusRule, which read one namespace. */
  async function renderRules(namespace: string) {
    const only = ['--namespace', namespace, '--show-only', 'templates/prometheus-rule.yaml'];
    const { stdout } = await helm(['template', ...only], { ...least, prometheusRule: { enabled: true } });
    const file = join(scratchFolder(), 'rules.yaml');
    writeFileSync(file, JSON.stringify(parse(stdout).spec));
    return file;
  }

  const alertsFor = async (name: string) =>
    (await prometheus!.rules()).filter((rule) => rule.name === name).flatMap(({ alerts }) => alerts);

  test('installs and upgrades where root is refused, decides, and is watched by Prometheus', async () => {
    const asRoot = { metadata: { name: 'root' }, spec: { containers: [{ name: 'root', image: 'gatehouse' }] } };
    await cluster.request('POST', 'serviceaccounts', { metadata: { name: 'default' } });
    await expect(cluster.request('POST', 'pods', asRoot)).rejects.toThrow('violates PodSecurity "restricted');

    const values = await createSecrets();
    const install = await release('install', values);
    expect(install).toMatchObject({ said: expect.stringContaining('Applied 0001-log'), before: [] });

    const more = {
      ...values,
      api: { port: await freePort(), autoscaling: { enabled: true }, env: { GATEHOUSE_KEY_RATE_LIMIT: 1_000_000 } },
      worker: { port: await freePort() },
      ingress: { enabled: true, host: 'gatehouse.example.com', tlsSecret: 'tls' },
      networkPolicy: { apiFrom: [{ podSelector: {} }], metricsFrom: [{ namespaceSelector: {} }] },
    };
    const upgrade = await release('upgrade', more, install.job);
    expect(upgrade.said).toContain('up to date');
    expect(upgrade.before.map(({ metadata }) => metadata.generation)).toEqual([1, 1]);

    const [api, worker] = await Promise.all([startDeployment('api'), startDeployment('worker')]);
    expect(api.env).toMatchObject({
      GATEHOUSE_KEY_RATE_LIMIT: '1000000',
      GATEHOUSE_PUBLIC_URL: 'https://gatehouse.example.com',
    });
    expect(worker.env).not.toHaveProperty('GATEHOUSE_OPERATOR_KEY');
    await eventually(async () => (await (await fetch(`${api.url}/readyz`)).text()).includes('"redis":"up"'));
    const { selector } = (await cluster.get('services/gatehouse-api')).spec;
    expect([api, worker].map(({ pod }) => selects(selector, pod))).toEqual([true, false]);
    const { scaleTargetRef } = (await cluster.get('horizontalpodautoscalers/gatehouse-api')).spec;
    expect(scaleTargetRef).toMatchObject({ kind: 'Deployment', name: 'gatehouse-api' });
    await checkIngress(api.url);

    // The same rules three times: as they are in infra, for this namespace, and for one in which nothing runs.
    const rules = [join(root, 'infra/alerts.yaml'), await renderRules('agents'), await renderRules('empty')];
    prometheus = await startPrometheus([api.url, worker.url], { namespace: 'agents' }, rules);
    const namespacesOf = async (name: string, state: string) =>
      (await alertsFor(name))
        .filter((alert) => alert.state === state)
        .map(({ labels }): string => labels.namespace ?? 'all')
        .sort()
        .join();
    await eventually(async () => (await prometheus!.query('up == 1')).length === 2);
    await eventually(async () => (await namespacesOf('GatehouseAbsent', 'pending')) === 'empty');
    expect([...(await alertsFor('GatehouseDiscrepancy')), ...(await alertsFor('GatehouseDatabaseDown'))]).toEqual([]);

    const { agent, publish } = await new Endpoint(api.url).tenant();
    await publish('approvals: { timeout: 1 }');
    // Its expiry is a job for the worker.
    expect((await agent.decide('rm -r ./old')).verdict).toBe('ask');
    const denied = await agent.decide('rm -rf /');
    expect(denied.verdict).toBe('deny');
    await agent.report(denied, 'ran');
    await eventually(async () => (await namespacesOf('GatehouseDiscrepancy', 'firing')) === 'agents,all');
    await eventually(async () => (await prometheus!.rules()).every(({ health }) => health === 'ok'));
    const firing = (await prometheus.rules()).filter(({ state }) => state === 'firing');
    expect([...new Set(firing.map(({ name }) => name))]).toEqual(['GatehouseDiscrepancy']);

    for (const { expr } of readJson(root, 'infra/dashboard.json').panels.flatMap(({ targets }) => targets))
      await eventually(async () => (await prometheus!.query(expr.replaceAll('$__rate_interval', '1m'))).length).catch(
        (cause) => Promise.reject(new Error(`The dashboard's ${expr} shows nothing.`, { cause })),
      );

    // An unready pod is sent no decisions to fail, so another alert has to tell of this.
    await installation.sql(`alter role ${role} nologin`);
    await installation.sql('select pg_terminate_backend(pid) from pg_stat_activity where usename = $1', [role]);
    await eventually(async () => (await api.probe('readinessProbe')) === 503);
    await eventually(async () => (await namespacesOf('GatehouseDatabaseDown', 'pending')) === 'agents,all');
    expect(await Promise.all([api.probe('livenessProbe'), worker.probe('livenessProbe')])).toEqual([200, 200]);
    expect(await Promise.all([api.program.stop(), worker.program.stop()])).toEqual([0, 0]);
  }, 300_000);
});
