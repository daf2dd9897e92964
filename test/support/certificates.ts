/** A throwaway certificate authority, and a front that ends TLS with its certificate. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer, type TlsOptions } from 'node:tls';
import { onTestFinished } from 'vitest';
import { listen } from './ports.js';
import { findProgram, scratchFolder } from './programs.js';

export const openssl = findProgram('openssl');

function createAuthority() {
  const cwd = scratchFolder('authority');
  const issue = (name: string, ...more: string[]) => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    execFileSync(openssl!, [...request.split(' '), ...more], { cwd, stdio: 'pipe' });
    const [certFile, keyFile] = [join(cwd, `${name}.pem`), join(cwd, `${name}.key`)];
    return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
  };
  const { certFile: file, cert: pem } = issue('ca');
  const signed = (name: string, hosts: string) =>
    issue(name, '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', `subjectAltName=${hosts}`);
  return { file, pem, named: signed('named', 'DNS:*.corp.test'), loopback: signed('loopback', 'IP:127.0.0.1') };
}

let created: ReturnType<typeof createAuthority> | undefined;

/** `named` is a certificate for `*.corp.test`, and `loopback` one for 127.0.0.1. */
export const authority = () => (created ??= createAuthority());

/** Passes connections on to `target`, a server on loopback, for one test. `names` are those that clients asked for. */
export async function startTlsFront(target: string, options: TlsOptions = authority().named) {
  const names: unknown[] = [];
  const sockets: Socket[] = [];
  const server = createServer(options, (socket) => {
    names.push(socket.servername);
    sockets.push(socket);
    pipeline(socket, connect(Number(new URL(target).port), '127.0.0.1'), socket, () => {});
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `https://127.0.0.1:${await listen(server)}`, names };
}
