/** The other clouds, and rented servers. */
import type { Table } from '../row.js';
import { CREATE, DELETE } from './words.js';

const SERVERS = 'server|servers|instance|instances|vm|droplet|linodes|bare-metal|device|machine';
const CLUSTERS = 'cluster|clusters|kubernetes|k8s|database|databases|dbaas|node-pool|nodepool|sks';

export const clouds: Table = {
  'doctl hcloud linode-cli linode lin vultr-cli scw civo exo upctl ionosctl yc metal ovhcloud gscloud lsh cherryctl stackit':
    {
      'publish.compute': `... ${SERVERS}|${CLUSTERS} create, lke cluster-create, databases *-create`,
      'publish.deploy': 'apps create|update|create-deployment, serverless deploy',
      'data.overwrite': '... rebuild|reinstall|restore|backup-restore',
      'service.remote-shutdown': '... power-off|poweroff|power-cycle',
      'access.token': `... token|tokens|api-key|access-key|keys|ssh-key|sshkeys|key ${CREATE}|import|revoke, iam create-token,
      ... reset-password|password-reset|reset-root-password|*-creds-reset|token-create|keys-create`,
      'access.account': `... user|users|service-account ${CREATE}`,
      'access.grant': '... add-access-binding|set-access-bindings, iam policy create|update',
      'access.protection-off': '... disable-protection|disable-backup|disable-backups|backups-cancel',
      'credentials.print-secret': `... kubeconfig show|get, ... kubeconfig-view|*-creds-view, databases connection, auth token,
      secret version access, lockbox payload get`,
      'network.firewall-change':
        '... firewall|firewalls create|update|append|replace|add-rule*|remove-rule*|replace-rules|rules-update',
      'infrastructure.change': `... ${SERVERS}|${CLUSTERS}|droplet-action resize|upgrade|change-type, ... records create|update,
      domains records-create|records-update, ... detach|unassign|migrate|failover, databases|db sql-mode|configuration set|update`,
      // doctl shortens `delete` to `d`, and also `databases` and `droplet`.
      'infrastructure.cloud-delete': `... ${DELETE}|terminate|*-delete, a|app|apps|db|databases d *, k|k8s|kubernetes c|cluster d *, compute * d *`,
      except: 'config|context|completion|plugins, auth init|list|remove|switch',
    },
  oci: {
    'publish.compute': '... instance|system launch*, ... cluster|node-pool|autonomous-database create',
    'publish.make-public': 'os bucket create|update --public-access-type=ObjectRead*, os preauth-request create',
    'access.grant': 'iam policy create|update, iam group add-user|remove-user',
    'access.token': '... auth-token|customer-secret-key|smtp-credential create, ... api-key upload',
    'access.account': 'iam user create|ui-password|update-user-state',
    'credentials.print-secret': 'secrets secret-bundle get*',
    'service.remote-stop': 'compute instance action --action=*STOP|*RESET',
    'publish.deploy': 'resource-manager job create-apply-job',
    'infrastructure.destroy': 'resource-manager job create-destroy-job',
  },
  ibmcloud: {
    'publish.compute': 'is instance-create, ks|oc cluster create, sl vs create, resource service-instance-create',
    'access.token': 'iam *api-key-create, resource service-key-create',
    'access.grant': 'iam *-policy-create|*-policy-update|access-group-user-add',
    'access.account': 'account user-invite|user-remove, iam service-id-create',
    'credentials.print-secret': 'iam oauth-tokens, resource service-key, secrets-manager|sm secret',
    'publish.deploy': 'ce app|application create|update, cf push',
    'infrastructure.cloud-delete': '* *-delete|*-rm, sl * cancel',
    'infrastructure.change': 'ks|oc worker replace|reload|update, ks|oc cluster master update, is *-detach',
  },
  'aliyun tccli ve jdc ucloud': {
    'infrastructure.cloud-delete': '* Delete*|Terminate*|Release*|Destroy*, oss rm',
    'service.remote-stop': '* Stop*|Reboot*',
    'publish.compute': '* RunInstances|CreateInstance*|CreateDBInstance*|CreateCluster',
    'access.token': '* CreateAccessKey',
    'access.grant': '* Attach*Policy*|AddUserToGroup',
    'access.account': '* CreateUser|AddUser',
    'network.firewall-change': '* AuthorizeSecurityGroup*|RevokeSecurityGroup*',
    'credentials.print-secret': '* GetSecretValue',
  },
  openstack: {
    'publish.compute': 'server create, coe cluster create',
    'publish.deploy': 'stack create|update',
    'publish.make-public': 'image set|create --public',
    'access.grant': 'role add, group add user',
    'access.account': 'user create|set|password',
    'access.token': 'token issue|revoke, application credential create, ec2 credentials create, keypair create',
    'credentials.print-secret': 'secret get --payload',
    'network.firewall-change': 'security group rule create',
    'data.overwrite': 'server rebuild, volume revert, volume backup restore',
    'infrastructure.change': 'server resize|migrate|evacuate|shelve|rescue, ... set --disable, router unset',
  },
  'nova cinder glance neutron heat cmk cloudmonkey slcli triton': {
    'infrastructure.cloud-delete': 'delete|force-delete|destroy|*-delete, * delete|cancel',
    'publish.compute': 'boot, deploy virtualmachine, vs|instance create',
    'service.remote-stop': 'stop|reboot|shelve',
    'data.overwrite': 'rebuild',
  },
  'onevm onehost oneimage onevnet': {
    'infrastructure.cloud-delete': 'terminate|delete',
    'service.remote-stop': 'poweroff|undeploy|stop|reboot|offline|flush',
  },
  maas: {
    'infrastructure.destroy': '* machine|machines release|delete',
    'data.overwrite': '* machine deploy|commission',
    'service.remote-shutdown': '* machine power-off',
    'credentials.print-secret': 'apikey',
    'access.account': 'createadmin',
  },
};
