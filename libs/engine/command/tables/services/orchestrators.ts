/** Other schedulers, cluster managers and workflow engines. */
import type { Table } from '../row.js';

export const orchestrators: Table = {
  nomad: {
    'publish.deploy': '[job] run, job revert|promote, deployment promote|fail',
    'access.token': 'acl bootstrap, acl token create|delete|update',
    'access.grant': 'acl policy apply|delete',
    'credentials.print-secret': 'var get',
    'data.overwrite': 'operator snapshot restore',
    'infrastructure.change': 'operator raft remove-peer, server force-leave, node eligibility -disable',
  },
  consul: {
    'access.token': 'acl bootstrap, acl token create|delete|update, keyring -install|-remove|-use',
    'access.grant': 'acl policy|role create|update|delete, intention create|delete',
    'data.overwrite': 'snapshot restore, kv import',
    'infrastructure.change': 'force-leave, operator raft remove-peer, config delete, maint -enable',
  },
  'etcdctl etcdutl': {
    'data.delete': 'del|rm|rmdir|compact|compaction',
    'data.overwrite': 'snapshot restore',
    'access.protection-off': 'auth disable',
    'access.grant': 'user|role grant*|revoke*, role add|delete',
    'access.account': 'user add|delete|passwd',
    'infrastructure.change': 'member add|remove|update, move-leader',
  },
  'zkcli zkcli.sh zookeeper-shell zookeeper-shell.sh': { 'data.delete': '... delete|deleteall|rmr' },
  juju: {
    'infrastructure.destroy': 'destroy-*|kill-controller|remove-application|remove-unit|remove-machine|remove-storage',
    'publish.deploy': 'deploy|refresh',
    'publish.compute': 'bootstrap|add-machine|add-unit',
    'publish.make-public': 'expose',
    'access.grant': 'grant|revoke',
    'access.account': 'add-user|remove-user|disable-user|change-user-password',
    'credentials.print-secret': '--reveal|--show-secrets',
  },
  bosh: {
    'publish.deploy': 'deploy|create-env',
    'infrastructure.destroy': 'delete-*',
    'service.remote-stop': 'stop|restart|recreate',
  },
  dcos: {
    'infrastructure.cloud-delete': 'marathon app|group remove, package uninstall',
    'service.remote-stop': 'marathon app stop|kill|restart',
  },
  'pcs crm': {
    'infrastructure.destroy': 'cluster destroy, resource|stonith|configure delete|remove|erase',
    'service.remote-stop': 'cluster|resource stop|disable|restart|ban',
    'service.drain': 'node|cluster standby',
    'service.remote-shutdown': 'stonith|node fence',
    'infrastructure.change': 'resource move|migrate, cluster node remove, property set',
  },
  airflow: {
    'data.delete': 'db reset|clean, dags|connections|variables|pools delete, tasks clear',
    'data.overwrite': 'db downgrade',
    'access.grant': 'users add-role|remove-role, roles add-perms|del-perms|delete',
    'access.account': 'users create|delete|reset-password',
    'credentials.print-secret': 'connections get|export',
  },
  prefect: {
    'publish.deploy': 'deploy',
    'data.delete': 'server database reset, deployment|flow-run|work-pool|block delete',
    except: 'profile|config',
  },
  dagster: { 'data.delete': 'run|asset|schedule wipe|delete' },
  astro: {
    'publish.deploy': 'deploy',
    'infrastructure.cloud-delete': 'deployment|workspace delete',
    'data.delete': 'dev kill',
  },
  'temporal tctl': {
    'process.end-sessions': 'workflow|wf terminate|cancel|reset',
    'data.delete': '... workflow|schedule|namespace delete',
  },
  flink: { 'service.remote-stop': 'cancel|stop', 'data.backup': 'savepoint -d|--dispose' },
};
