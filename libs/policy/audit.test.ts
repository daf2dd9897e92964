import { expect, it } from 'vitest';
import { auditKeys, auditPolicy, loadLayer, policyInForce } from './index.js';

const sound = `
approvals: { mode: manual }
gateway: { allowed_users: { slack: [U1] } }
terminal: { backend: docker, docker: { allowed_mounts: [~/projects, /tmp] } }
`;
const audit = (source: string) => auditPolicy(policyInForce(loadLayer({ source }, 'org')));

it('finds nothing in a policy that follows the advice', () => {
  expect(audit(sound)).toEqual([]);
});

it.each([
  ['backend', sound.replace('backend: docker', 'backend: ssh')],
  ['mode', sound.replace('manual', 'off')],
  ['mode', sound.replace('manual', 'smart')],
  ['mode', sound.replace('mode: manual', 'allow_yolo: true')],
  ['users', sound.replace('[U1]', '[]')],
  ['mounts', sound.replace('/tmp', '/mnt')],
  ['guards', `${sound}security: { ssrf_protection: false }`],
  ['guards', `${sound}security: { tirith_scanning: false }`],
  ['guards', `${sound}security: { credential_redaction: false }`],
  ['allowlist', `${sound}command_allowlist: ["rule:delete.recursive", "rm -r build"]`],
])('finds a lapse in %s (%#)', (check, source) => {
  expect(audit(source)).toMatchObject([{ check }]);
});

it('finds keys that are past their age', () => {
  const keys = [
    { id: '1', name: 'old', created_at: '2030-01-01T00:00:00Z' },
    { id: '2', name: 'new', created_at: '2030-04-01T00:00:00Z' },
  ];
  const findings = auditKeys(keys, new Date('2030-05-01T00:00:00Z'), 90);
  expect(findings).toEqual([{ check: 'keys', message: expect.stringContaining('"old" (1) is 120 days old') }]);
});
