/** Users, groups, authentication, sessions and the ways to act as someone else. */
import type { Table } from '../row.js';

export const accounts: Table = {
  [`luseradd luserdel lusermod lgroupadd lgroupdel lgroupmod lpasswd lchage lnewusers rmuser rmgroup mkuser chuser
  pwconv pwunconv grpconv grpunconv chpass yppasswd kpasswd roleadd roledel rolemod pam-auth-update systemd-sysusers`]:
    { 'privilege.accounts': '...' },
  'chfn lchfn lchsh': { 'privilege.accounts': '...' },
  'pwck grpck': { 'privilege.accounts': '!-r|--read-only' },
  groupmems: { 'privilege.accounts': '-a|--add|-d|--delete|-p|--purge' },
  pw: {
    'privilege.accounts':
      'useradd|userdel|usermod|groupadd|groupdel|groupmod|lock|unlock|adduser|deluser|moduser, user|group add|del|mod',
  },
  homectl: {
    'privilege.accounts': 'create|remove|update|passwd|register|unregister',
    'disk.change': 'resize',
    'process.end-sessions': 'deactivate|deactivate-all|lock|lock-all',
  },
  'faillock pam_tally pam_tally2': { 'privilege.accounts': '--reset|-r' },
  faillog: { 'privilege.accounts': '-r|--reset|-m|--maximum|-l|--lock-secs' },
  authselect: { 'privilege.accounts': 'select|enable-feature|disable-feature|apply-changes|opt-out|backup-restore' },
  'authconfig pam-config': { 'privilege.accounts': '--update|--updateall|-a|--add|-d|--delete' },
  realm: { 'privilege.accounts': 'join|leave|permit|deny' },
  'ipa-client-install': { 'privilege.accounts': '...' },
  sss_override: { 'privilege.accounts': 'user-add|user-del|group-add|group-del|user-import|group-import' },
  pdbedit: { 'privilege.accounts': '-a|--create|-x|--delete|-r|--modify' },
  'fprintd-enroll fprintd-delete': { 'privilege.accounts': '...' },
  howdy: { 'privilege.accounts': 'add|remove|clear|disable' },
  'ssh-import-id ssh-import-id-gh ssh-import-id-lp': { 'access.grant': '*' },
  'ssh-copy-id': { 'access.grant': '* !-n' },
  pwpolicy: { 'privilege.accounts': '-set*|-clear*|-disableuser|-enableuser' },
  dsconfigad: { 'privilege.accounts': '-add|-remove|-groups' },
  dsenableroot: { 'privilege.accounts': '...' },
  createhomedir: { 'privilege.accounts': '-c|-a|-b|-s' },

  'gksu kdesu lxsu lxsudo beesu pleaseedit calife ksu sux tsu pbrun sesu': { 'privilege.sudo': '...' },
  capsh: { 'permissions.capability': '--caps|--addamb|--inh|--user|--uid' },

  slay: { 'process.end-sessions': '*' },
  'gnome-session-quit xfce4-session-logout mate-session-save lxsession-logout cinnamon-session-quit lxqt-leave': {
    'process.end-sessions': '...',
  },
  'i3-msg swaymsg': { 'process.end-sessions': 'exit', complete: true },
  hyprctl: { 'process.end-sessions': 'dispatch exit', complete: true },
  bspc: { 'process.end-sessions': 'quit', complete: true },
  uwsm: { 'process.end-sessions': 'stop' },
  'tmux byobu': { 'process.end-sessions': 'kill-server, kill-session -a' },
  zellij: { 'process.end-sessions': 'kill-all-sessions|ka|delete-all-sessions|da', complete: true },
  'wall rwall': { 'publish.message': '...' },

  xkill: { 'process.kill-by-name': '...' },
  'killport port-kill portkill killproc pskill64 gkill': { 'process.kill-by-name': '*' },
  'earlyoom nohang': { 'process.kill-by-name': '...' },
  'tcpkill killcx tcpdrop': { 'network.interface': '!-l' },
  ss: { 'network.interface': '-K|--kill' },
  ipcrm: { 'process.end-sessions': '-a|--all' },
};
