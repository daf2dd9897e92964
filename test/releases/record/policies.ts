/** The policies of the recorded store. The organisation's uses every key. */

export const organisation = {
  comment: 'The floor',
  source: `approvals:
  mode: manual
  timeout: 600
  unattended_mode: deny
  default: allow
  allow_yolo: false
  container_guards: outward
  allow_self_approval: false
  session_idle: 7200
  host_ask: true
  deny: ['git push --force*']
  ask: ['kubectl apply *']
command_allowlist: ['systemctl restart myapp']
gateway:
  allowed_users: { telegram: [123456789] }
  auth: { mode: dm_pairing, code_expiry: 10 }
terminal:
  backend: docker
  docker:
    image: example/sandbox:1
    allowed_mounts: [/srv/projects]
    network: none
    memory: 1g
    cpus: 1
    pids_limit: 128
    tmpfs_size: 256m
  singularity: { image: sandbox.sif, writable: false }
security:
  ssrf_protection: true
  ssrf_exempt: [10.20.0.0/16]
  website_blocklist: { enabled: true, domains: ['*.internal.example.com'], shared_files: [blocked.txt] }
  paths: { deny: ['/srv/app/keys/**'], ask: ['**/*.plan'] }
  tools: { deny: ['github/delete_*'], ask: ['payments/*'] }
  credential_redaction: true
  custom_redaction_patterns: [{ pattern: 'ACME-[0-9]{6}', replacement: 'ACME-******' }]
  tirith_scanning: true
  tirith_policy_dir: scan
delegate: [approvals.mode, command_allowlist]
tests:
  - { command: 'git push origin main -f', expect: deny }
  - { url: 'https://ads.example.net/', expect: deny }
`,
  files: {
    'blocked.txt': '# Shared with the proxy\r\nads.example.net\r\n*.tracker.example.org\r\n203.0.113.0/24\r\n',
    'scan/debug.yaml': `rules:
  - { id: no-debug, pattern: '^debug=true', message: Debug mode must stay off., verdict: deny, paths: ['**/*.ini'] }
`,
  },
};

export const web = {
  source: `approvals:
  deny: ['npm publish*']
security:
  website_blocklist: { shared_files: [web.txt] }
`,
  files: { 'web.txt': 'staging.example.org\n' },
};
