/** Security modules, auditing, secure boot, security hardware and trust stores. */
import type { Table } from '../row.js';

export const security: Table = {
  setenforce: { 'system-config.security-module': '*' },
  'setsebool togglesebool load_policy selinux-activate selinux-config-enforcing': {
    'system-config.security-module': '...',
  },
  semanage: {
    'system-config.security-module':
      '-a|--add|-d|--delete|-m|--modify|-D|--deleteall|-r|--remove|-e|--enable|--disable, import|dontaudit',
    except: '-l|--list',
  },
  semodule: {
    'system-config.security-module':
      '-i|--install|-r|--remove|-d|--disable|-e|--enable|-u|--upgrade|-B|--build|-R|--reload',
  },
  chcon: { 'system-config.security-module': '*' },
  fixfiles: { 'system-config.security-module': 'relabel|restore|onboot' },
  setfiles: { 'system-config.security-module': '* !-n' },
  'aa-enforce aa-audit aa-cleanprof aa-genprof aa-logprof aa-mergeprof aa-autodep aa-load': {
    'system-config.security-module': '...',
  },
  'aa-update-browser': { 'system-config.security-module': '-u' },
  'aa-remove-unknown': { 'system-config.security-module': '!-n' },
  apparmor_parser: {
    'system-config.security-module': '-R|--remove|-r|--replace|-a|--add|-C|--Complain',
    except: '-Q|--skip-kernel-load',
  },
  'tomoyo-loadpolicy tomoyo-setprofile smackload': { 'system-config.security-module': '...' },
  'fapolicyd-cli': { 'system-config.trust': '-f|--file|-D|--delete-db' },
  usbguard: {
    'system-config.setting':
      'allow-device|block-device|reject-device|append-rule|remove-rule|set-parameter|add-user|remove-user',
  },
  auditctl: { 'access.protection-off': '-D|-d|-W, -e=0', 'system-config.setting': '-a|-A|-w|-e|-f|-b|-r|-R' },
  augenrules: { 'system-config.setting': '--load' },
  accton: { 'access.protection-off': 'off' },
  'fips-mode-setup update-crypto-policies': { 'system-config.trust': '--enable|--disable|--set' },
  oscap: { 'system-config.setting': '--remediate, xccdf remediate' },
  'clamscan clamdscan': { 'delete.matches': '--remove' },
  xhost: { 'access.grant': '+*' },

  mokutil: {
    'system-config.trust': `--import|-i|--delete|-d|--reset|--disable-validation,
      --enable-validation|--import-hash|--delete-hash|--password|--clear-password|--set-sbat-policy`,
  },
  sbctl: {
    'system-config.trust': 'enroll-keys|reset|rotate-keys|create-keys|import-keys',
    'system-config.boot': 'sign|sign-all|remove-file|remove-bundle',
  },
  'efi-updatevar sbkeysync update-secureboot-policy': { 'system-config.trust': '...' },
  [`tpm2_clear tpm2_changeauth tpm2_evictcontrol tpm2_nvundefine tpm2_nvwrite tpm2_changeeps tpm2_changepps
  tpm2_pcrallocate tpm2_hierarchycontrol tpm2_clearcontrol tpm_clear tpm_takeownership`]: { 'disk.encryption': '...' },
  tpm2: { 'disk.encryption': 'clear|changeauth|evictcontrol|nvundefine|nvwrite|changeeps|changepps|pcrallocate' },
  ykman: {
    'access.token':
      '... reset|delete|change-*, piv keys|certificates generate|import, otp swap|static|yubiotp|chalresp|hotp',
    'system-config.setting': 'config usb|nfc|mode !-l|--list',
  },
  'yubico-piv-tool': { 'access.token': '-a|--action=reset|delete-*|generate|import-*|change-*|set-mgm-key' },
  ykpersonalize: { 'access.token': '-1|-2|-z|-x' },
  'pkcs11-tool softhsm2-util pkcs15-init': {
    'access.token': '--init-token|--init-pin|--change-pin|--delete-object|--delete-token|--erase-card',
  },
  keyctl: { 'access.token': 'clear|purge|revoke|unlink|invalidate', 'credentials.secret-store': 'print|pipe|read' },

  'update-ca-certificates': { 'system-config.trust': '...' },
  'update-ca-trust': { 'system-config.trust': '!--check', except: 'check' },
  trust: { 'system-config.trust': 'anchor' },
  certctl: { 'system-config.trust': 'trust|untrust|blacklist|unblacklist|rehash' },
  mkcert: { 'system-config.trust': '-install|-uninstall|--install|--uninstall' },
  keytool: {
    'system-config.trust': '-import|-importcert|-delete -cacerts, -import|-importcert|-delete -keystore=*cacerts',
    'access.token': '-delete|-storepasswd|-keypasswd',
  },
  'gpg gpg2': { 'access.token': '--delete-secret-key*|--delete-secret-and-public-key*' },
};
