/** The administration tools of macOS. */
import type { Table } from '../row.js';

export const macos: Table = {
  defaults: {
    'system-config.setting': 'write|delete|import|rename /Library/*|/System/*|/var/*|/private/*, write * LSQuarantine',
    'data.delete': 'delete * $',
    complete: true,
  },
  csrutil: { 'system-config.security-module': 'clear, enable --without, authenticated-root disable' },
  spctl: { 'system-config.trust': '--add|--remove|--enable|--reset-default, kext-consent add|disable' },
  tccutil: { 'access.grant': 'reset, -i|--insert|-r|--remove|-e|--enable|-d|--disable' },
  xattr: { 'system-config.trust': '-d com.apple.quarantine' },
  santactl: { 'system-config.trust': 'rule --allow|--block|--remove|--whitelist' },
  security: {
    'system-config.trust': `add-trusted-cert|remove-trusted-cert,
      add-certificates|delete-certificate|trust-settings-import, authorizationdb write|remove`,
    'access.token':
      'delete-keychain|delete-identity|delete-generic-password|delete-internet-password|set-keychain-password',
  },
  fdesetup: {
    'disk.encryption': 'enable|disable|add|remove|changerecovery|removerecovery',
    'system-config.power': 'authrestart',
  },
  profiles: { 'system-config.setting': 'install|remove|renew, -I|-R|-D' },
  firmwarepasswd: { 'system-config.boot': '-setpasswd|-delete|-setmode|-disable-reset-capability' },
  bputil: { 'system-config.boot': '!-d|--display-policy|-e|--display-all-policies' },
  nvram: { 'system-config.boot': '*=*, -c|-d|-f, set|unset|commit|erase' },
  bless: { 'system-config.boot': '--setBoot|--setboot|--folder|--file|--nextonly|-setBoot' },
  kmutil: { 'system-config.boot': 'load|unload|install|configure-boot|clear-staging|rebuild' },
  kextcache: { 'system-config.boot': '-i|-u|--clear-staging|-system-caches|-system-prebuilt-kernel' },
  systemextensionsctl: { 'system-config.boot': 'uninstall|reset, developer on' },
  pmset: { 'system-config.power': '* *, sleepnow|restoredefaults', except: '-g' },
  systemsetup: { 'system-config.setting': '-set*' },
  scutil: { 'system-config.setting': '--set', 'network.interface': '--nc=start|stop' },
  networksetup: {
    'network.interface':
      '-set*|-create*|-delete*|-remove*|-add*|-rename*|-order*|-switchtolocation|-connect*|-disconnect*',
  },
  kickstart: { 'access.grant': '-activate|-configure', 'service.stop': '-deactivate|-stop' },
  sharing: { 'access.grant': '-a|-e|-r' },
  devtoolssecurity: { 'system-config.setting': '-enable|-disable' },
  mdutil: { 'system-config.setting': '-i=off, -E|-X|-d' },
  sfltool: { 'system-config.setting': 'resetbtm|clear' },
  assetcachemanagerutil: { 'service.stop': 'deactivate', complete: true },
  diskutil: {
    'disk.change': `unmount|umount|unmountdisk|umountdisk|eject,
      repairvolume|repairdisk|disablejournal|rename|renamevolume, appleraid|ar create|remove|repairmirror`,
    'disk.encryption': 'apfs|ap|cs|corestorage encrypt*|decrypt*|changepassphrase|changevolumepassphrase|setpassphrase',
    'disk.partition': 'apfs|ap|cs|corestorage create|createcontainer|convert|revert',
    windows: true,
  },
  asr: { 'disk.change': 'restore' },
  createinstallmedia: { 'disk.format': '--volume' },
  drutil: { 'disk.format': 'erase' },
  hdiutil: { 'disk.change': 'erasekeys, detach|unmount -force', complete: true },
};
