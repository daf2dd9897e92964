/** Init systems, supervisors and the control tools of local daemons. Starting and reloading are allowed. */
import type { Table } from '../row.js';

export const serviceManagers: Table = {
  systemctl: {
    'service.stop': 'clean|exit|default|cancel|preset|preset-all',
    'system-config.boot': 'switch-root',
    'system-config.setting':
      'set-property|set-environment|unset-environment|add-wants|add-requires|link|bind|mount-image !--user',
  },
  loginctl: {
    'process.end-sessions': 'terminate-seat|lock-sessions',
    'privilege.accounts': 'unlock-session|unlock-sessions',
    'system-config.setting': 'attach|flush-devices|disable-linger',
    'system-config.power': 'suspend|hibernate|hybrid-sleep|suspend-then-hibernate',
  },
  portablectl: { 'service.stop': 'detach|reattach', 'infrastructure.destroy': 'remove' },
  'systemd-sysext systemd-confext': { 'system-config.setting': 'merge|unmerge|refresh' },
  'systemd-tmpfiles': { 'delete.matches': '--remove|--clean|--purge' },
  'systemd-firstboot': { 'system-config.setting': '...' },
  'systemd-machine-id-setup': { 'system-config.setting': '!--print' },
  'systemd-sysupdate updatectl': { 'system-config.boot': 'update|vacuum|reboot' },
  'systemd-run': { 'system-config.scheduled-task': '--on-calendar|--on-boot|--on-startup|--on-unit-active !--user' },
  'deb-systemd-invoke deb-systemd-helper': {
    'service.stop': 'stop|disable|mask|purge',
    'service.restart': 'restart|try-restart',
  },
  udevadm: {
    'service.stop': 'control -e|--exit|-s|--stop-exec-queue',
    'system-config.setting': 'info -c|--cleanup-db',
  },
  'start-stop-daemon': { 'service.stop': '-K|--stop', except: '-t|--test' },
  'init telinit': { 'service.stop': '2|3|4|5' },

  openrc: { 'service.stop': '*' },
  'rc-service': { 'service.stop': '* pause' },
  sv: {
    'service.stop': 'd|x|e|k|p|exit|pause|force-shutdown',
    'service.restart': 't|term|interrupt|try-restart|force-reload',
  },
  runsvchdir: { 'service.stop': '*' },
  's6-rc': { 'service.stop': 'change -d|-D|-p' },
  's6-svscanctl': { 'service.stop': '-t|-q|-n|-N|-b|-i' },
  's6-service 66': { 'service.stop': 'stop|disable|delete|remove|free', 'service.restart': 'restart' },
  dinitctl: { 'service.stop': 'release|unload|signal|rm-dep' },
  herd: { 'service.stop': 'stop|disable|unload', 'service.restart': 'restart' },
  'sysv-rc-conf': { 'service.stop': '* off' },
  insserv: { 'service.stop': '-r|--remove' },
  rcctl: { 'system-config.setting': 'set|order' },
  sysrc: { 'system-config.setting': '*=*, -x' },
  svccfg: { 'service.stop': 'delete', 'system-config.setting': 'setprop|delprop|import' },
  stopsrc: { 'service.stop': '...' },
  'synoservice synoservicectl synopkg': {
    'service.stop': 'stop, --stop|--disable|--hard-stop',
    'service.restart': 'restart, --restart',
    'system-config.remove-package': 'uninstall',
  },
  launchctl: {
    'system-config.setting': 'config, limit * *, load|bootstrap ... /Library/*|/System/*',
    'system-config.scheduled-task': 'submit',
  },
  lunchy: { 'service.stop': 'stop|uninstall|rm', 'service.restart': 'restart' },

  supervisorctl: { 'service.stop': 'remove|signal', 'data.logs': 'clear' },
  pm2: { 'data.logs': 'flush', 'service.stop': 'sendSignal' },
  forever: { 'data.logs': 'cleanlogs' },
  'immortalctl bluepill eye pmgo serviceman winsw': {
    'service.stop': 'stop|kill|halt|exit|quit|uninstall',
    'service.restart': 'restart',
  },

  'a2dissite a2dismod a2disconf lighty-disable-mod lighttpd-disable-mod phpdismod nginx_dissite ngxdis': {
    'service.stop': '...',
  },
  'apachectl apache2ctl': { 'service.stop': '-k=stop|graceful-stop', 'service.restart': '-k=restart' },
  caddy: { 'system-config.trust': 'trust|untrust' },
  'lswsctrl lsws xampp lampp ctlscript.sh mysql.server catalina.sh catalina passenger unitctl trafficserver zmcontrol':
    { 'service.stop': 'stop|stop*|fullstop', 'service.restart': 'restart|fullrestart' },
  'passenger-config': { 'service.restart': 'restart-app' },
  varnishadm: { 'service.stop': 'stop', 'system-config.setting': 'vcl.use|vcl.discard|param.set' },
  squid: { 'service.stop': '-k=shutdown|kill|interrupt', 'service.restart': '-k=restart' },
  uwsgi: { 'service.stop': '--stop' },
  smbcontrol: { 'service.stop': '* shutdown|close-share', 'process.end-sessions': '* kill-client-ip|logoff-user' },
  exportfs: { 'service.stop': '-u', 'access.grant': '*:*' },
  valet: { 'system-config.trust': 'trust', 'system-config.remove-package': 'uninstall', complete: true },
  needrestart: { 'service.restart': '$ !-*, -r=a|i' },
};
