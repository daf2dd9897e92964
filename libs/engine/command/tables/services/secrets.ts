/** Vaults, password managers and credential helpers. */
import type { Table } from '../row.js';
import { DELETE } from './words.js';

export const secrets: Table = {
  'vault bao': {
    'credentials.print-secret': 'kv get, read !-field=*version*, unwrap, print token, write transit/decrypt/*',
    'access.token':
      'token create|revoke, lease revoke, operator rekey|rotate|generate-root|init, kv put|patch|rollback, write */secret-id|*/issue/*|*/revoke',
    'access.grant': 'policy write, auth enable, write auth/*|sys/policies/*',
    'access.protection-off': 'audit disable',
    'data.overwrite': 'operator raft snapshot restore, secrets move',
    'infrastructure.change': 'operator step-down, operator raft remove-peer',
    except: 'read sys/*, operator init|rekey|generate-root -status',
  },
  op: {
    'credentials.print-secret':
      'read, item|document get, get item|document|totp, inject !-o|--out-file, run --no-masking',
    'data.delete': 'item|document|vault delete|remove|rm, delete',
    'access.grant': 'vault|group user|group grant|revoke, item share',
    'access.account': 'user provision|suspend|delete|confirm',
    'access.token': 'service-account create, connect token create|delete',
    complete: true,
  },
  bw: {
    'credentials.print-secret': 'get item|password|totp|notes|attachment, list items, export, unlock --raw',
    'data.delete': 'delete',
    'publish.make-public': 'send !--help',
    except: 'send list|get|template|receive',
    complete: true,
  },
  bws: { 'credentials.print-secret': 'secret get|list', 'data.delete': 'secret|project delete' },
  rbw: { 'credentials.print-secret': 'get|code|history', 'data.delete': 'remove|rm', complete: true },
  lpass: {
    'credentials.print-secret': 'show|export',
    'data.delete': 'rm',
    'access.grant': 'share useradd|usermod|userdel|rm',
    'access.account': 'passwd',
  },
  // With no subcommand, the operand names the password to show.
  'pass gopass passage': {
    'data.delete': DELETE,
    'access.grant': 'recipients add|remove|rm',
    'access.token': 'insert|generate -f|--force|-i|--in-place',
    'credentials.print-secret': '* !-f|--force',
    except: `ls|list|find|search|init|git|edit|mv|rename|cp|copy|sync|setup|config|clone|mounts|audit|fsck|completion|new|create|import|update,
      insert|add|generate !-f|--force|-i|--in-place, recipients $`,
  },
  'keepassxc-cli': {
    'credentials.print-secret': 'show|export|clip|attachment-export',
    'data.delete': 'rm|rmdir|attachment-rm',
    complete: true,
  },
  dcli: { 'credentials.print-secret': 'password|p|note|n|secret|otp|read' },
  'keeper ksm': { 'credentials.print-secret': 'get|find-password|export, secret get|notation', 'data.delete': 'rm' },
  passbolt: { 'credentials.print-secret': 'get resource, export', 'data.delete': 'delete', 'access.grant': 'share' },
  doppler: {
    'credentials.print-secret': 'secrets $ !--only-names, secrets get|download|substitute, configure get token',
    'data.delete': '* delete',
    'access.token': 'secrets set|upload, configs tokens create|revoke',
  },
  infisical: {
    'credentials.print-secret': 'secrets $, secrets get, export, user get token',
    'data.delete': 'secrets [folders] delete',
    'access.token': 'secrets set, service-token create',
  },
  'chamber credstash berglas': {
    'credentials.print-secret': 'read|export|env|get|getall|access, list -e|--expand',
    'data.delete': 'delete',
    'access.grant': 'grant|revoke',
  },
  'conjur credhub akeyless': {
    'credentials.print-secret': '[variable] get|value|export|get-*secret-value',
    'data.delete': 'delete*',
    'access.token': '[*] rotate*|regenerate',
  },
  'aws-vault': {
    'credentials.print-secret': 'export, exec --json|-j, exec ... env|printenv $, login --stdout|-s',
    'access.token': 'rotate|remove|rm',
    complete: true,
  },
  'saml2aws granted': { 'credentials.print-secret': 'script|credential-process' },
  sops: { 'credentials.print-secret': 'decrypt, -d|--decrypt' },
  'ejson eyaml agenix': { 'credentials.print-secret': 'decrypt, -d|--decrypt' },
  'blackbox_cat blackbox_decrypt_all_files': { 'credentials.print-secret': '...' },
  teller: { 'credentials.print-secret': 'env|sh|export', 'data.delete': 'delete' },
  dotenvx: { 'credentials.print-secret': 'get|keypair, decrypt --stdout' },
  'dotenv-vault': { 'credentials.print-secret': 'keys|decrypt', 'access.token': 'rotatekey' },
  esc: { 'credentials.print-secret': '[env] open, --show-secrets', 'data.delete': 'env rm' },
  'docker-credential-* git-credential-*': { 'credentials.print-secret': 'get', 'access.token': 'erase' },
  keyring: { 'credentials.print-secret': 'get', 'access.token': 'del' },
  'kwallet-query': { 'credentials.print-secret': '-r|--read-password' },
  'aws-iam-authenticator kubelogin oauth2l': { 'credentials.print-secret': 'token|get-token|fetch|header' },
  transcrypt: {
    'credentials.print-secret': '-d|--display',
    'access.token': '-r|--rekey|-f|--flush-credentials|-u|--uninstall',
  },
  'envchain pwsafe kpcli': { 'credentials.print-secret': '--show-value|-E|--echo, --command=show*' },
};
