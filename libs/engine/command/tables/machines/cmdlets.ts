/** PowerShell's cmdlets that administer Windows. */
import type { Table } from '../row.js';

export const cmdlets: Table = {
  [`new-netfirewallrule set-netfirewallrule enable-netfirewallrule set-netfirewallprofile set-netfirewallportfilter
  set-netfirewalladdressfilter new-netipsecrule remove-netipsecrule`]: {
    'network.firewall-change': '...',
    windows: true,
  },
  [`disable-netadapter* restart-netadapter rename-netadapter set-netadapter* new-netipaddress set-netipaddress
  remove-netipaddress set-netipinterface new-netroute set-netroute remove-netroute new-netnat remove-netnat
  add-netnatstaticmapping set-dnsclient* add-dnsclientnrptrule remove-dnsclientnrptrule set-netconnectionprofile
  add-vpnconnection set-vpnconnection remove-vpnconnection new-netlbfoteam remove-netlbfoteam`]: {
    'network.interface': '...',
    windows: true,
  },
  'new-smbshare remove-smbshare grant-smbshareaccess revoke-smbshareaccess block-smbshareaccess set-acl': {
    'access.grant': '...',
    windows: true,
  },
  'close-smbsession close-smbopenfile invoke-rduserlogoff disconnect-rduser stop-scheduledtask': {
    'process.end-sessions': '...',
    windows: true,
  },
  'new-localgroup set-localgroup rename-localgroup add-computer remove-computer reset-computermachinepassword': {
    'privilege.accounts': '...',
    windows: true,
  },
  [`rename-computer set-date set-timezone set-winsystemlocale enable-psremoting disable-psremoting enable-wsmancredssp
  set-smbserverconfiguration set-smbclientconfiguration new-service`]: {
    'system-config.setting': '...',
    windows: true,
  },
  'disable-pnpdevice set-securebootuefi': { 'system-config.boot': '...', windows: true },
  'import-certificate import-pfxcertificate': { 'system-config.trust': '...', windows: true },
  'set-processmitigation set-applockerpolicy remove-mppreference limit-eventlog': {
    'system-config.windows-protection': '...',
    windows: true,
  },
  'clear-tpm enable-bitlocker suspend-bitlocker lock-bitlocker clear-bitlockerautounlock': {
    'disk.encryption': '...',
    windows: true,
  },
  'set-disk set-partition remove-partitionaccesspath remove-physicaldisk resize-virtualdisk': {
    'disk.change': '...',
    windows: true,
  },
  'repair-volume': { 'disk.change': '!-scan', windows: true },
  'restore-computer': { 'data.overwrite': '...', windows: true },
  'remove-wbbackupset remove-wbcatalog remove-wbpolicy': { 'data.backup': '...', windows: true },
  'remove-website remove-iissite remove-webapppool remove-webapplication remove-webbinding': {
    'service.stop': '...',
    windows: true,
  },
  'remove-printer remove-printerdriver remove-printerport': { 'system-config.setting': '...', windows: true },
  'remove-printjob': { 'data.queue': '...', windows: true },
  'register-scheduledjob unregister-scheduledjob': { 'system-config.scheduled-task': '...', windows: true },
  // These touch only the session or the user's own modules.
  [`remove-variable clear-variable remove-module uninstall-module uninstall-script remove-alias remove-job stop-job
  remove-psdrive remove-pssession remove-psbreakpoint remove-event unregister-event remove-typedata stop-transcript
  clear-dnsclientcache clear-history`]: { complete: true },
};
