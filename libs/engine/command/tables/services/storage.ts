/** Backups, and object, distributed and cloud-drive storage. */
import type { Table } from '../row.js';
import { DELETE } from './words.js';

export const storage: Table = {
  restic: {
    'access.token': 'key add|remove|passwd',
    'data.backup': 'rewrite|repair --forget',
    'data.overwrite': 'restore --delete, restore -t|--target=/|~',
    'credentials.print-secret': 'cat masterkey',
  },
  borg: {
    'data.backup': 'compact|recreate|rdelete, check --repair',
    'credentials.print-secret': 'key export',
    'access.token': 'key change-passphrase|import',
    except: 'recreate -n',
  },
  kopia: {
    'data.backup': 'snapshot|snap expire --delete, blob|content|manifest delete|rm, maintenance run --safety=none',
    'access.token': 'repository change-password',
  },
  'borgmatic rustic resticprofile autorestic bupstash plakar': {
    'data.backup': 'prune|forget|delete|rdelete|repo-delete|compact|rm|gc !-n',
    'data.overwrite': 'restore --database|--data-source|--delete',
  },
  'duplicity duply': {
    'data.backup': 'remove-*|cleanup --force, * purge* --force',
    'data.overwrite': 'restore --force',
    complete: true,
  },
  duplicacy: { 'data.backup': 'prune !-d', 'data.overwrite': 'restore -overwrite|-delete' },
  'duplicati-cli': { 'data.backup': 'delete|purge|purge-broken-files' },
  'rdiff-backup': {
    'data.backup': '--remove-older-than, remove',
    'data.overwrite': '-r|--restore-as-of --force, restore --force',
  },
  tarsnap: { 'data.backup': '-d|--nuke' },
  bup: { 'data.backup': 'rm|prune-older|gc' },
  'proxmox-backup-client proxmox-backup-manager': {
    'data.backup': '[snapshot|group] prune|forget, garbage-collect, datastore remove',
  },
  'backintime sanoid btrbk': { 'data.backup': 'remove*|smart-remove|prune|clean, --prune-snapshots', except: '-n' },
  pgbackrest: { 'data.backup': 'expire|stanza-delete', 'data.overwrite': 'restore' },
  'barman wal-g wal-e pg_probackup pbm clickhouse-backup medusa': {
    'data.backup': 'delete*|cleanup|purge|del-instance',
    'data.overwrite': 'restore*|recover',
  },
  'barman-cloud-backup-delete': { 'data.backup': '...' },
  litestream: { 'data.overwrite': 'restore -force' },

  rclone: {
    'publish.make-public': 'link !--unlink',
    'credentials.print-secret': 'config show|dump, reveal',
    'data.delete': 'dedupe|rmdirs, backend cleanup*',
  },
  's3cmd s4cmd': {
    'publish.make-public': '--acl-public|-P, ws-create',
    'access.grant': 'setacl|setpolicy|delpolicy',
    'data.overwrite': 'expire|setlifecycle',
  },
  'mc mcli': {
    'publish.make-public': 'anonymous|policy [set] public|download|upload',
    'access.grant':
      'admin policy attach|detach|set|create|add|rm|remove, admin group add|rm|remove, anonymous set-json',
    'access.token': 'admin user svcacct add|rm|edit, admin accesskey create|rm',
    'access.account': 'admin user add|rm|remove|disable',
    'access.protection-off': 'version suspend, retention|legalhold clear',
    'service.remote-stop': 'admin service stop|restart|freeze',
    'data.overwrite': 'ilm [rule] add|import',
  },
  b2: {
    'publish.make-public': '... allPublic',
    'access.token': 'create-key|delete-key, key create|delete',
    'data.delete': 'delete-file-version, file delete',
  },
  ceph: {
    'data.delete': 'osd purge-new|rm|lost, fs reset, fs subvolume rm, orch device zap, pg * mark_unfound_lost',
    'infrastructure.change':
      'osd out|down|pause, osd crush remove|rm, mon remove|rm, mds|mgr|fs fail, osd pool set, orch rm, orch * rm|drain, orch upgrade start',
    'credentials.print-secret': 'auth get|get-key|print-key|ls|list|export',
    'access.token': 'auth add|del|rm|caps|get-or-create*',
  },
  'cephadm ceph-volume ceph-deploy': { 'data.delete': 'rm-cluster|rm-daemon|purge|purgedata|zap-osds, lvm|disk zap' },
  rbd: {
    'data.delete': 'trash purge|rm, resize --allow-shrink',
    'data.backup': 'snap rm|remove',
    'data.overwrite': 'snap rollback|revert',
  },
  rados: { 'data.delete': 'rm|rmpool|purge|truncate' },
  'radosgw-admin': {
    'data.delete': 'bucket|object rm',
    'access.account': 'user|subuser create|rm|suspend|modify',
    'access.token': 'key create|rm',
    'credentials.print-secret': 'user info',
  },
  gluster: {
    'data.delete': 'volume remove-brick',
    'service.remote-stop': 'volume stop',
    'infrastructure.change': 'peer detach, volume replace-brick|reset',
    'data.backup': 'snapshot delete',
    'data.overwrite': 'snapshot restore',
    except: 'volume remove-brick ... status',
  },
  'hdfs hadoop': {
    'data.delete': 'dfs|fs -expunge, dfs|fs -rm -skipTrash, fsck -delete',
    'data.backup': 'dfs|fs -deleteSnapshot',
  },
  'juicefs lakectl linstor garage uplink ozone alluxio': {
    'data.delete': `[*] ${DELETE}|rmr|rb, gc --delete`,
    'publish.make-public': 'share --public|--url, bucket website --allow',
  },
  ipfs: { 'publish.make-public': 'name publish', 'access.token': 'key rm|rotate', complete: true },
  'gdrive drive dbxcli skicka': {
    'data.delete': `[files] ${DELETE}|trash|emptytrash`,
    'access.grant': '[permissions] share|unshare|revoke',
    'publish.make-public': 'pub',
  },
  'mega-rm megarm': { 'data.delete': '*' },
  'mega-export': { 'publish.make-public': '-a' },
};
