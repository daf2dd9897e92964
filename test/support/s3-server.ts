/** A throwaway SeaweedFS on loopback: a real S3 server, which checks signatures and enforces Object Lock. */
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import aws4 from 'aws4';
import { freePort } from './ports.js';
import { eventually, findProgram, Program, scratchFolder } from './programs.js';

export const weed = findProgram('weed');

export async function startS3() {
  const folder = scratchFolder('s3');
  const keys = { access_key_id: randomBytes(10).toString('hex'), secret_access_key: randomBytes(20).toString('hex') };
  const credentials = [{ accessKey: keys.access_key_id, secretKey: keys.secret_access_key }];
  const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'List', 'Write'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));

  const parts = ['s3', 'master', 'volume', 'filer'];
  const listeners = parts.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await Promise.all(listeners.map(() => freePort()));
  const settings = {
    ...Object.fromEntries(listeners.map((name, at) => [name, ports[at]])),
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    dir: folder,
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 256,
    'volume.max': 100,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': 'filer.sock',
    s3: true,
    's3.config': 's3.json',
    's3.localSocket': 's3.sock',
    's3.port.iceberg': 0,
  };
  const flags = Object.entries(settings).map(([name, value]) => `-${name}=${value}`);
  const program = new Program(weed!, ['server', ...flags], { cwd: folder });
  const host = `127.0.0.1:${ports[0]}`;

  async function request(method: string, path: string, given = {}, body?: string) {
    const signer = { accessKeyId: keys.access_key_id, secretAccessKey: keys.secret_access_key };
    const { headers } = aws4.sign({ service: 's3', method, host, path, headers: given, body }, signer);
    const response = await fetch(`http://${host}${path}`, { method, headers: headers as Record<string, string>, body });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }
  async function stop() {
    await program.stop('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
    // No flag moves these.
    for (const [at, part] of parts.entries())
      rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[2 * at + 1]}.sock`, { force: true });
  }

  async function takesWrite(bucket: string) {
    await request('PUT', `/${bucket}`);
    return (await request('PUT', `/${bucket}/probe`, {}, 'ready')).status === 200;
  }
  // The first write to a second bucket hangs until about 15 seconds after the start, which a sink would take for a time-out.
  await eventually(async () => (await takesWrite('first')) && takesWrite('second')).catch(async (cause) => {
    await stop();
    throw new Error(`SeaweedFS did not start: ${program.stderr.slice(-2000)}`, { cause });
  });
  return {
    keys,
    request,
    stop,
    /** Returns its address. */
    async bucket(name: string, { lock = false } = {}) {
      await request('PUT', `/${name}`, lock ? { 'x-amz-bucket-object-lock-enabled': 'true' } : {});
      return `http://${host}/${name}`;
    },
    /** The paths of its first thousand objects, in the order of their names. */
    async list(bucket: string) {
      const { text } = await request('GET', `/${bucket}?list-type=2`);
      return [...text.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => `/${bucket}/${key}`);
    },
  };
}
