/** A throwaway Kubernetes control plane on loopback: etcd and the API server, with no controllers and no nodes. */
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request as httpsRequest } from 'node:https';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { startGatehouse } from './cli.js';
import { freePort } from './ports.js';
import { eventually, findProgram, Program, root, scratchFolder } from './programs.js';

const [etcd, apiServer, helmProgram] = ['etcd', 'kube-apiserver', 'helm'].map((name) => findProgram(name));

export const hasKubernetes = Boolean(etcd && apiServer && helmProgram);

/** Runs Helm on the chart with these values. Of the developer's own settings and clusters it knows nothing. */
export async function helm(command: string[], values: object, kubeconfig?: string) {
  const home = scratchFolder('helm');
  const args = [...command, 'gatehouse', join(root, 'infra/helm/gatehouse'), '--values', '-'];
  const program = new Program(helmProgram!, args, {
    env: { HOME: home, KUBECONFIG: kubeconfig ?? join(home, 'none') },
  });
  program.child.stdin!.end(JSON.stringify(values));
  return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
}

const asFlags = (settings: object) => Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

const apiOf: Record<string, string> = {
  deployments: 'apis/apps/v1',
  horizontalpodautoscalers: 'apis/autoscaling/v2',
  ingresses: 'apis/networking.k8s.io/v1',
  jobs: 'apis/batch/v1',
  networkpolicies: 'apis/networking.k8s.io/v1',
  poddisruptionbudgets: 'apis/policy/v1',
};

/** It has one namespace, which enforces the `restricted` Pod Security level. */
export class Cluster {
  readonly namespace = 'agents';
  private readonly folder = scratchFolder('kubernetes');
  private readonly authority = join(this.folder, 'apiserver.crt');
  private readonly token = randomBytes(16).toString('hex');
  private readonly programs: Program[] = [];
  private url!: string;

  async start() {
    const [clients, peers, port] = await Promise.all([freePort(), freePort(), freePort()]);
    const [clientUrl, peerUrl] = [clients, peers].map((each) => `http://127.0.0.1:${each}`);
    this.url = `https://127.0.0.1:${port}`;
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const key = this.write('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }));
    this.run(etcd!, {
      'listen-client-urls': clientUrl,
      'advertise-client-urls': clientUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    });
    const server = this.run(apiServer!, {
      'etcd-servers': clientUrl,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'cert-dir': this.folder,
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '10.96.0.0/24',
      'token-auth-file': this.write('tokens.csv', `${this.token},admin,1,system:masters`),
      'service-account-issuer': this.url,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'enable-priority-and-fairness': false,
    });
    const metadata = { name: this.namespace, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
    await eventually(() => this.send('POST', 'api/v1/namespaces', { metadata }), 100).catch((cause) => {
      throw new Error(`kube-apiserver did not start: ${server.stderr.slice(-2000)}`, { cause });
    });
  }

  async stop() {
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
  }

  /** `path` is within the namespace, such as `jobs/NAME`. Throws the server's message if it refuses. */
  request(method: string, path: string, body?: object) {
    const api = apiOf[path.split('/')[0]!] ?? 'api/v1';
    return this.send(method, `${api}/namespaces/${this.namespace}/${path}`, body);
  }

  get(path: string) {
    return this.request('GET', path);
  }

  helm(command: string[], values: object) {
    const kubeconfig = {
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: this.namespace } }],
      clusters: [{ name: 'test', cluster: { server: this.url, 'certificate-authority': this.authority } }],
      users: [{ name: 'test', user: { token: this.token } }],
    };
    return helm(command, values, this.write('kubeconfig', JSON.stringify(kubeconfig)));
  }

  /** Does a controller's and a kubelet's work: has a workload's pod admitted, and runs its command with its environment. */
  async startPod({ metadata, spec: { template } }: any) {
    const pod = await this.request('POST', 'pods', {
      metadata: { ...template.metadata, generateName: `${metadata.name}-` },
      spec: template.spec,
    });
    const [container] = pod.spec.containers;
    const files = await this.mount(pod.spec.volumes, container.volumeMounts);
    const fields: Record<string, string> = { 'metadata.name': pod.metadata.name, 'status.hostIP': '127.0.0.1' };
    const env: Record<string, string | undefined> = {};
    for (const { name, value, valueFrom } of container.env) {
      if (!valueFrom) env[name] = files.get(value) ?? value;
      else if (valueFrom.fieldRef) env[name] = fields[valueFrom.fieldRef.fieldPath];
      else env[name] = await this.secretValue(valueFrom.secretKeyRef);
    }
    const program = startGatehouse(container.args, { env });
    this.programs.push(program);
    const urlOf = (port: string) =>
      `http://127.0.0.1:${container.ports.find(({ name }: any) => name === port).containerPort}`;
    return { pod, container, env, program, urlOf };
  }

  /** Runs a job's pod, and reports its success to the API server, for which Helm waits. */
  async runJob(job: any) {
    const started = await this.startPod(job);
    if ((await started.program.exited) !== 0) throw new Error(`The job failed: ${started.program.stderr}`);
    const now = new Date().toISOString();
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    const status = { startTime: now, completionTime: now, succeeded: 1, conditions };
    await this.request('PUT', `jobs/${job.metadata.name}/status`, { ...job, status });
    return started;
  }

  private async secretValue({ name, key, optional }: any) {
    const value = (await this.get(`secrets/${name}`)).data[key];
    if (value === undefined && !optional) throw new Error(`The Secret ${name} has no key ${key}.`);
    return value && Buffer.from(value, 'base64').toString();
  }

  /** Writes the files that are projected from ConfigMaps, and maps each one's path in the container to its path here. */
  private async mount(volumes: any[], mounts: any[]) {
    const files = new Map<string, string>();
    for (const { name, mountPath } of mounts) {
      for (const { configMap } of volumes.find((volume) => volume.name === name).projected?.sources ?? []) {
        const { data } = await this.get(`configmaps/${configMap.name}`);
        for (const { key, path } of configMap.items)
          files.set(join(mountPath, path), this.write(join(randomBytes(4).toString('hex'), path), data[key]));
      }
    }
    return files;
  }

  private async send(method: string, path: string, body?: object): Promise<any> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    const request = httpsRequest(`${this.url}/${path}`, { method, headers, ca: readFileSync(this.authority) });
    const [response] = await once(request.end(body && JSON.stringify(body)), 'response');
    const answer: any = await json(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  }

  private run(path: string, settings: object) {
    // Collecting garbage is a third of the API server's start.
    const program = new Program(path, asFlags(settings), { cwd: this.folder, env: { GOGC: '400' } });
    this.programs.push(program);
    return program;
  }

  private write(name: string, content: string | Buffer) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }
}
