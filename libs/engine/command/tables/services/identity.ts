/** Directories, identity servers, certificate authorities and DNS. */
import type { Table } from '../row.js';
import { CHANGE, CREATE, DELETE } from './words.js';

export const identity: Table = {
  'ldapdelete ldapmodify ldapadd ldappasswd ldapmodrdn': { 'access.account': '... !-n' },
  'slapadd slapmodify': { 'data.overwrite': '... !-u' },
  'smbldap-useradd smbldap-userdel smbldap-usermod smbldap-passwd ipa-getkeytab ipa-rmkeytab': {
    'access.account': '...',
  },
  ipa: {
    'access.grant':
      '*-add-member|*-remove-member|sudorule-add*|hbacrule-add*|hbacrule-disable|permission-add|role-add*',
    'access.account':
      'user-add|user-del|user-mod|user-disable|passwd|group-del|host-del|host-disable|service-del|stageuser-activate',
    'access.token': 'cert-revoke|otptoken-add|otptoken-del',
    'credentials.print-secret': 'vault-retrieve',
    'infrastructure.change': '*-del|dnsrecord-add|dnsrecord-mod',
  },
  'samba-tool': {
    'access.grant': 'group addmembers|removemembers, ntacl|dsacl set',
    'credentials.print-secret': 'user getpassword, domain exportkeytab',
    'access.account': `user|group|computer ${CREATE}|delete|disable|enable|setpassword|password`,
    'infrastructure.change':
      'domain provision|demote|join, fsmo seize|transfer, dns add|delete|update|zonedelete, gpo del',
  },
  'kadmin kadmin.local': {
    'access.account': `addprinc|add_principal|ank|delprinc|delete_principal|modprinc|modify_principal|cpw|change_password,
      -q=addprinc*|add_principal*|ank*|delprinc*|delete_principal*|modprinc*|cpw*|change_password*`,
    'access.token': 'ktadd|ktremove, -q=ktadd*|ktremove*',
  },
  kdb5_util: { 'data.delete': 'destroy', 'data.overwrite': 'load', 'credentials.print-secret': 'dump' },
  'dsconf dsidm dsctl': {
    'data.delete': '... delete|remove|remove-all',
    'data.overwrite': '... restore|ldif2db|bak2db',
    'access.account': '... user|account create|lock|reset_password',
  },
  smbcacls: { 'access.grant': '-a|--add|-M|--modify|-D|--delete|-S|--set|-C|--chown|-G|--chgrp, ... ACL:*' },
  rpcclient: { 'access.account': '-c|--command=createdom*|deletedom*|setuserinfo*|chgpasswd*' },
  adcli: {
    'access.account': 'create-user|delete-*|reset-computer|passwd-user',
    'access.grant': 'add-member|remove-member',
  },
  'kcadm kcadm.sh': {
    'access.grant': 'add-roles|remove-roles',
    'access.account': 'create|update|delete|set-password',
    'credentials.print-secret': 'get */client-secret',
  },
  'kanidm authelia ory hydra kratos': {
    'access.account': `person|user|users|service-account ${CREATE}|${DELETE}, create|delete client*|oauth2-client|identity`,
    'access.grant': 'group add-members|remove-members',
    'access.token': 'revoke',
  },
  'auth0 okta': {
    'access.account': `users|apps|apis ${CHANGE}|import`,
    'access.grant': 'users roles assign|remove, roles permissions add|remove',
    'credentials.print-secret': '--reveal-secrets, test token',
  },
  gam: {
    'access.account': 'create|delete|update|suspend user|group|admin',
    'data.delete': 'user|all ... delete|purge|empty|wipe',
    'publish.message': '... sendemail',
  },
  m365: {
    'data.delete': '... remove',
    'access.account': 'entra|aad user add|set',
    'publish.message': '... mail|message send',
    'credentials.print-secret': 'util accesstoken get',
    except: 'cli|connection|context',
  },
  boundary: {
    'access.grant': 'roles add-*|set-*|remove-*',
    'access.account': 'users|accounts create|delete|set-password',
    'infrastructure.cloud-delete': '* delete',
  },
  headscale: {
    'access.token': 'preauthkeys|apikeys create|expire|delete',
    'access.account': 'users create|destroy|delete, nodes delete|expire|register',
  },

  'certbot letsencrypt': { 'access.token': 'revoke|delete', 'access.account': 'unregister', complete: true },
  'acme.sh dehydrated': { 'access.token': '--revoke|--remove|--deactivate*' },
  'lego cfssl': { 'access.token': 'revoke' },
  step: { 'access.token': 'ca|ssh revoke, ca provisioner add|remove|update', 'access.grant': 'ca admin add|remove' },
  easyrsa: { 'access.token': 'revoke*|sign-req|build-client-full', 'data.delete': 'init-pki|clean-all' },
  pivpn: { 'access.token': 'add|revoke|remove, -a|-r' },
  cmctl: { 'access.token': 'renew|approve' },

  nsupdate: { 'infrastructure.change': '...' },
  rndc: { 'infrastructure.change': 'delzone|addzone|modzone', 'service.stop': 'stop|halt', complete: true },
  pdnsutil: {
    'infrastructure.change':
      'delete-*|clear-zone|load-zone|add-record|replace-rrset|disable-dnssec|remove-zone-key, zone|rrset delete|clear|replace',
  },
  knotc: { 'infrastructure.change': 'zone-purge|zone-commit', 'service.stop': 'stop' },
  dnscontrol: { 'infrastructure.change': 'push', complete: true },
  'octodns-sync': { 'infrastructure.change': '--doit' },
  cli53: { 'infrastructure.change': 'rrcreate|rc|rrdelete|rd|rrpurge|delete|import' },
  flarectl: {
    'infrastructure.change': 'dns|d create*|update|delete|c|u|d|o, zone|z delete, firewall rules create*|update|delete',
  },
  lexicon: { 'infrastructure.change': '* create|update|delete' },
};
