# A bad policy beside its errors: [line, path, part of the message].
- name: a mistyped key
  policy: |
    security:
      website_blocklist:
        domains: [admin.example.com]
        shared_file: blocked-sites.txt
  errors:
    - [
        4,
        security.website_blocklist.shared_file,
        'unknown key "shared_file" in security.website_blocklist; did you mean "shared_files"?',
      ]

- name: unknown keys at every depth, all at once
  policy: |
    aprovals: {}
    approvals: { time_out: 5 }
    security:
      custom_redaction_patterns:
        - { pattern: "X_[0-9]+", replace: "X" }
      zebra: 1
    tests:
      - { command: ls, expected: allow }
    constructor: 1
  errors:
    - [1, aprovals, 'did you mean "approvals"?']
    - [2, approvals.time_out, 'did you mean "timeout"?']
    - [5, 'security.custom_redaction_patterns[0].replace', 'did you mean "replacement"?']
    - [6, security.zebra, 'remove it, or use ssrf_protection, ']
    - [8, 'tests[0].expected', 'did you mean "expect"?']
    - [9, constructor, at the top level]

- name: indentation lost in a paste
  policy: |
    security:
     website_blocklist:
     enabled: true
     domains: [admin.example.com]
  errors:
    - [3, security.enabled, 'did you mean security.website_blocklist.enabled? Check the indentation']
    - [4, security.domains, 'did you mean security.website_blocklist.domains?']

- name: keys in the wrong place or with Hermes' name
  policy: |
    approvals:
      command_allowlist: [make]
    approvals.mode: off
    security: { redact_secrets: true }
  errors:
    - [2, approvals.command_allowlist, 'did you mean command_allowlist?']
    - [3, approvals.mode, Nest the keys]
    - [4, security.redact_secrets, security.credential_redaction]

- name: wrong types
  policy: |
    approvals:
      mode: manul
      timeout: 5m
      allow_yolo: maybe
      deny: git push*
      ask:
        - 12
        - git commit -m fix: typo
        -
      default:
    terminal: docker
  errors:
    - [2, approvals.mode, 'did you mean "manual"?']
    - [3, approvals.timeout, a whole number of seconds]
    - [4, approvals.allow_yolo, true or false]
    - [5, approvals.deny, 'write a list: ["git push*"]']
    - [7, 'approvals.ask[0]', in quotes]
    - [8, 'approvals.ask[1]', is a mapping; write text]
    - [9, 'approvals.ask[2]', is empty]
    - [10, approvals.default, 'is empty; write allow, ask or deny']
    - [11, terminal, write a mapping]

- name: a quoted "off", which Hermes reads as approve
  policy: |
    approvals: { cron_mode: "off" }
  errors: [[1, approvals.cron_mode, write deny or approve]]

- name: two names of one setting that disagree
  policy: |
    approvals: { cron_mode: approve, unattended_mode: deny }
  errors: [[1, approvals.cron_mode, keep one]]

- name: a duplicate key
  policy: |
    approvals:
      deny: ["a*"]
      mode: manual
      deny: ["b*"]
  errors: [[4, approvals.deny, 'duplicate key "deny", first on line 2']]

- name: unquoted globs, and an error after them
  policy: |
    approvals:
      deny:
        - *rm -rf*
      timeout: never
    security:
      website_blocklist: [*.example.com, ok.example]
  errors:
    - [3, 'approvals.deny[0]', 'put the glob in quotes: "*rm -rf*"']
    - [4, approvals.timeout, whole number]
    - [6, 'security.website_blocklist[0]', 'put the glob in quotes: "*.example.com"']

- name: quotes and spaces from a word processor
  policy: "approvals:\n  deny:\n    - “git push*”\n    - \"helm\u200b *\"\n"
  errors:
    - [3, 'approvals.deny[0]', straight quotes]
    - [4, 'approvals.deny[1]', '\u{200b}']

- name: a tab
  policy: "approvals:\n\tmode: manual\n"
  errors: [[2, '', indent with spaces]]

- name: a tab in one line, which the parser blames on its neighbour
  policy: "approvals:\n\tmode: manual\n  timeout: 5\n"
  errors: [[2, '', indented with a tab]]

- name: text pasted from a page
  policy: "```yaml\napprovals:\n  mode:\u00a0manual\n  timeout: 5\n```\n"
  errors:
    - [1, '', Markdown fence]
    - [3, '', no-break]
    - [5, '', Markdown fence]

- name: a no-break space inside a glob
  policy: "approvals: { deny: ['git\u00a0push*'] }"
  errors: [[1, 'approvals.deny[0]', 'with a plain space']]

- name: a second document
  policy: "approvals: {}\n---\nsecurity: {}\n"
  errors: [[2, '', a second YAML document]]

- name: a tag
  policy: "command_allowlist:\n  - !make test\n"
  errors: [[2, 'command_allowlist[0]', as a tag]]

- name: not a mapping
  policy: "- deny\n"
  errors: [[1, '', the document is a list]]

- name: text that was decoded wrongly
  policy: "a\0p\0p\0"
  errors: [[1, '', save it as UTF-8]]

- name: a missing shared file
  policy: |
    security:
      website_blocklist:
        shared_files: [/etc/hosts, constructor]
  errors:
    - [3, 'security.website_blocklist.shared_files[0]', 'the shared file "/etc/hosts" is missing']
    - [3, 'security.website_blocklist.shared_files[1]', is missing]

- name: a line of a shared file that is no rule
  policy: |
    security: { website_blocklist: { shared_files: [sites.txt] } }
  files: { sites.txt: "# sites\nok.example\nnot a rule!\n" }
  errors: [[3, 'security.website_blocklist.shared_files[0]', not a rule!, sites.txt]]

- name: rules that can never match
  policy: |
    approvals: { deny: ["^git push"] }
    command_allowlist: ["make && make install", "rule:no.such-rule"]
    gateway: { allowed_users: { telegram: ["*", "1,2", 1.23457E+17] } }
    security:
      website_blocklist: ["10.0.0.0/40", "ads.*.example"]
      paths: { deny: ["../keys/**"] }
  errors:
    - [1, 'approvals.deny[0]', regular expression]
    - [2, 'command_allowlist[0]', one command at a time]
    - [2, 'command_allowlist[1]', no.such-rule]
    - [3, 'gateway.allowed_users.telegram[2]', has been rounded]
    - [3, 'gateway.allowed_users.telegram[0]', no "everyone"]
    - [3, 'gateway.allowed_users.telegram[1]', an entry of its own]
    - [5, 'security.website_blocklist[0]', CIDR]
    - [5, 'security.website_blocklist[1]', 'ads.*.example']
    - [6, 'security.paths.deny[0]', no working directory]

- name: what may never be opened
  policy: |
    terminal: { docker: { allowed_mounts: [/, /etc, ~] } }
    security: { ssrf_exempt: [169.254.169.254] }
  errors:
    - [1, 'terminal.docker.allowed_mounts[0]', system folder]
    - [1, 'terminal.docker.allowed_mounts[1]', system folder]
    - [1, 'terminal.docker.allowed_mounts[2]', home folder]
    - [2, 'security.ssrf_exempt[0]', metadata]

- name: patterns that RE2 cannot run
  policy: |
    security:
      custom_redaction_patterns:
        - pattern: "(?<=id=)[0-9]+"
        - replacement: x
  errors:
    - [3, 'security.custom_redaction_patterns[0].pattern', look-arounds]
    - [4, 'security.custom_redaction_patterns[1]', has no "pattern"]

- name: bad scan rules
  policy: |
    security: { tirith_policy_dir: ./policies }
  files:
    policies/a.yaml: "rules:\n  - { id: one, pattern: '(a' }\n  - { id: two, pattern: b, verdikt: deny }\n"
    policies/b.yml: "rules:\n  - { id: two, pattern: c }\n"
  errors:
    - [2, 'rules[0]', not a valid regular expression, policies/a.yaml]
    - [3, 'rules[1].verdikt', 'did you mean "verdict"?', policies/a.yaml]
    - [2, 'rules[0]', 'taken by policies/a.yaml:3', policies/b.yml]

- name: delegating what is not a key
  policy: |
    delegate: [allow_yolo, approvals.deny]
  errors:
    - [1, 'delegate[0]', 'did you mean "approvals.allow_yolo"?']
    - [1, 'delegate[1]', not a key that a fleet could loosen]

- name: tests that test nothing
  policy: |
    tests:
      - { expect: deny }
      - { command: ls }
      - { command: ls, url: "https://example.com", expect: allow }
      - { url: "https://example.com", shell: cmd, expect: allow }
  errors:
    - [2, 'tests[0]', tries nothing]
    - [3, 'tests[1]', has no "expect"]
    - [4, 'tests[2]', has both command and url]
    - [5, 'tests[3]', means nothing beside url]
- name: keys whose opposites exist
  policy: |
    security: { website_allowlist: [a.example] }
    command_blocklist: [a]
    gateway: { disallowed_users: {} }
  errors:
    - [1, security.website_allowlist, 'set defaults.url to deny and name them in an allow rule']
    - [2, command_blocklist, 'commands are denied under approvals.deny']
    - [3, gateway.disallowed_users, 'remove it, or use']
