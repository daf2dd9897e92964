# A typical policy, on which the build warms up the dry run.
approvals:
  deny: ['git push --force*']
  ask:
    - kubectl apply *
command_allowlist: ['systemctl restart myapp']
security:
  website_blocklist: ['*.internal.example.com']
  paths: { deny: ['/srv/app/keys/**'] }
