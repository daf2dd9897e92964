/** Infrastructure as code, configuration management, and the power of other machines. */
import type { Table } from '../row.js';
import { PRODUCTION } from './words.js';

export const provisioning: Table = {
  'terraform tofu opentofu terragrunt': {
    'infrastructure.change': 'taint, state mv|replace-provider, init -force-copy',
    'credentials.print-secret':
      'state pull, output ... *password*|*secret*|*token*|*private_key*|*kubeconfig*|*kube_config*',
  },
  pulumi: {
    'credentials.print-secret': '--show-secrets, env open',
    'infrastructure.change': 'cancel, state unprotect|move|rename, stack change-secrets-provider',
  },
  'cdk aws-cdk cdktf': {
    'publish.deploy': 'deploy|watch|rollback',
    'infrastructure.change': 'bootstrap !--show-template',
  },
  'sceptre stacker rain': {
    'publish.deploy': 'launch|create|update|deploy|execute',
    'infrastructure.destroy': 'delete|destroy|prune|rm',
  },
  'nixops colmena morph': {
    'publish.deploy': 'deploy|apply|rollback',
    'infrastructure.destroy': 'destroy|delete',
    'service.remote-shutdown': 'reboot|stop',
    except: 'apply build|dry-activate, --build-only',
  },
  'nixos-anywhere': { 'data.overwrite': '* !--vm-test' },
  'ansible-playbook': {
    'publish.deploy': `-i|--inventory|-l|--limit=${PRODUCTION}`,
    except: '--check|-C|--syntax-check|--list-*',
  },
  'ansible-vault': { 'credentials.print-secret': 'view|decrypt', 'access.token': 'rekey' },
  'salt salt-ssh salt-call': {
    'service.remote-shutdown': '... system.reboot|system.shutdown|system.poweroff|system.halt',
    'service.remote-stop': '... service.stop|service.restart|service.disable',
    'infrastructure.change': '... state.apply|state.highstate|state.sls|pkg.remove|pkg.purge|pkg.upgrade',
    'data.delete': '... file.remove',
    'access.account': '... user.add|user.delete|shadow.set_password',
    'credentials.print-secret': '... pillar.items',
    except: '... test=True|test=true',
  },
  'salt-key': { 'access.token': '-a|-A|-d|-D|-r|-R|--accept*|--delete*|--reject*' },
  'salt-cloud': { 'infrastructure.destroy': '-d|--destroy', 'publish.compute': '-p|--profile|-m|--map' },
  'salt-run': { 'infrastructure.change': 'state.orch*', 'access.token': 'manage.down removekeys=True' },
  knife: {
    'infrastructure.cloud-delete': '* [*] delete',
    'infrastructure.change': 'bootstrap|upload, cookbook upload, * from file, node run_list add|remove|set',
    'publish.compute': '* server create',
    'publish.package': 'supermarket share|unshare',
    'credentials.print-secret': 'vault show, data bag show --secret|--secret-file',
    'access.account': 'user|client create|reregister',
  },
  'chef-server-ctl': {
    'data.delete': 'cleanse|org-delete',
    'access.account': 'user-create|user-delete|password',
    'access.grant': 'grant-*|org-user-add',
  },
  'chef-client chef-solo chef-apply': { 'infrastructure.change': '... !-W|--why-run !-v' },
  puppet: {
    'infrastructure.change': 'apply, agent -t|--test|--onetime|--disable, resource * * ensure=*',
    'access.token': 'ssl|cert|node clean|revoke|sign|purge|deactivate',
    except: '--noop',
    complete: true,
  },
  puppetserver: { 'access.token': 'ca sign|revoke|clean|generate|delete' },
  r10k: { 'publish.deploy': 'deploy environment|module' },
  'awx tower-cli': {
    'infrastructure.cloud-delete': '* delete',
    'infrastructure.change': 'job*|workflow* launch',
    'access.grant': '* grant|revoke',
    'access.account': 'user|users create',
  },
  'hammer cobbler': {
    'infrastructure.cloud-delete': '* delete|remove',
    'service.remote-shutdown': 'host|system stop|reboot|poweroff|reset',
  },

  ipmitool: {
    'service.remote-shutdown': '[chassis] power off|cycle|reset|soft|diag',
    'service.remote-restart': 'mc|bmc reset',
    'access.account': 'user set|enable|disable|priv, channel setaccess',
    'infrastructure.change': 'lan set, chassis bootdev, hpm upgrade',
    'data.logs': 'sel clear|delete',
    complete: true,
  },
  ipmipower: { 'service.remote-shutdown': '--off|--cycle|--reset|--soft|-f|-c|-r' },
  ipmiutil: { 'service.remote-shutdown': 'reset|power -d|-c|-r|-D|-o', 'data.logs': 'sel -d' },
  'racadm idracadm7': {
    'service.remote-shutdown': 'serveraction powerdown|powercycle|hardreset|graceshutdown',
    'infrastructure.change': 'racreset|racresetcfg|fwupdate|update|set|config',
    'data.delete': 'systemerase, storage|raid deletevd*|resetconfig*|init*|cryptographicerase*',
    'data.logs': 'clrsel',
  },
  ilorest: {
    'service.remote-shutdown': 'reboot',
    'infrastructure.change': 'factorydefaults|iloreset|flashfwpkg',
    'data.delete': 'onebuttonerase|drivesanitize',
  },
  redfishtool: {
    'service.remote-shutdown': 'Systems ... reset',
    'access.account': 'AccountService adduser|deleteuser|setpassword',
  },
  rpower: { 'service.remote-shutdown': '* off|softoff|reset|boot|cycle' },
  powerman: { 'service.remote-shutdown': '-0|--off|-c|--cycle|-r|--reset' },
  'fence_*': { 'service.remote-shutdown': '-o|--action=off|reboot' },
  stonith_admin: { 'service.remote-shutdown': '--fence|-F|--reboot|-B' },
  upscmd: { 'service.remote-shutdown': '* shutdown.*|load.off*' },
  'snmpset snmpusm snmpvacm': { 'infrastructure.change': '*' },
  napalm: { 'infrastructure.change': '... configure' },
};
