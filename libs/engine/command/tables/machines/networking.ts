/** Interfaces, routes, wireless links, VPNs, name resolution and traffic control. */
import type { Table } from '../row.js';

const IP_OBJECTS =
  'a|ad|addr|address|r|ro|route|ru|rule|n|neigh|neighbor|neighbour|tunnel|tuntap|maddr|maddress|nexthop|macsec|l2tp';
const IP_CHANGES = 'a|add|d|del|delete|c|change|chg|rep|replace|append|prepend|f|flush|restore';

export const networking: Table = {
  ip: {
    'network.interface': `${IP_OBJECTS} ${IP_CHANGES}, l|li|link s|set|a|add|d|del|delete|change|property *,
      netns add|del|delete|set|attach, xfrm state|policy add|update|delete|deleteall|flush, -batch|-[b]`,
  },
  ifconfig: { 'network.interface': '* *', except: '-a, * inet|inet6|ether|list|scan $, * list *' },
  'ifup ifdown ifreload ifenslave': { 'network.interface': '*, -a|--all', except: '-n|--no-act' },
  route: { 'network.interface': 'add|del|delete|change|flush, -[f]', windows: true },
  arp: { 'network.interface': '-d|-s|-f|--delete|--set|--file|/d|/s' },
  ndp: { 'network.interface': '-d|-s|-c|-P|-R' },
  bridge: { 'network.interface': 'link|fdb|mdb|vlan|vni set|add|del|delete|append|replace|flush' },
  brctl: { 'network.interface': 'add*|del*|stp|set*|hairpin' },
  vconfig: { 'network.interface': 'add|rem|set_*' },
  tunctl: { 'network.interface': '...' },
  tc: { 'network.interface': 'qdisc|class|filter|action|actions|chain add|del|delete|change|replace|link|flush' },
  'wondershaper tcset tcdel comcast': { 'network.interface': '* !-s, -c' },
  dnctl: { 'network.interface': 'pipe|queue * config|delete, flush' },
  ethtool: {
    'network.interface':
      '-s|--change|-K|--offload|--features|-G|--set-*|-A|--pause|-C|--coalesce|-L|-r|--negotiate|--reset|-X',
    'system-config.boot': '-E|--change-eeprom|-f|--flash',
  },
  'mii-tool': { 'network.interface': '-F|--force|-r|--restart|-R|--reset|-A|--advertise' },
  devlink: { 'network.interface': '... set|reload|split|unsplit|add|del', 'system-config.boot': 'dev flash' },
  macchanger: { 'network.interface': '-r|--random|-m|--mac|-a|-A|-e|--ending|-p|--permanent|--another' },
  'spoof-mac spoof': { 'network.interface': 'randomize|set|reset' },
  'ovs-vsctl ovs-ofctl ovs-dpctl ovn-nbctl': {
    'network.interface': 'add-*|del-*|mod-*|set|set-*|replace-flows|remove|clear|destroy|emer-reset|*-add|*-del',
  },
  teamdctl: { 'network.interface': '* port add|remove' },
  'dladm ipadm': { 'network.interface': 'create-*|delete-*|set-*|disable-*|down-*|remove-*|modify-*' },

  nmcli: {
    'network.interface': `c|co|con|conn|connection u|up|d|down|a|add|m|mod|modify,
      c|co|con|conn|connection e|edit|de|del|delete|i|import|load|clone,
      d|dev|device c|connect|d|dis|disconnect|up|down|delete|modify|mod|set|reapply,
      d|dev|device w|wifi c|connect|ho|hotspot, n|net|networking on|off, r|radio * on|off`,
    'system-config.setting': 'g|general hostname *',
    'credentials.secret-store': 'd|dev|device w|wifi s|show|show-password, -[s]|--show-secrets',
    complete: true,
  },
  networkctl: { 'network.interface': 'up|down|delete|reconfigure|renew|forcerenew|edit|mask' },
  netplan: { 'network.interface': 'apply|try|set|rebind' },
  'netctl netctl-auto': {
    'network.interface': 'start|stop|stop-all|restart|switch-to|enable|disable|disable-all|reenable',
  },
  connmanctl: { 'network.interface': 'connect|disconnect|enable|disable|config|tether' },
  wicked: { 'network.interface': 'ifup|ifdown|ifreload' },
  nmstatectl: { 'network.interface': 'apply|set|edit|rollback' },
  dhclient: { 'network.interface': '...' },
  dhcpcd: { 'network.interface': '!-U|--dumplease|-T|--test|-V|--variables' },
  udhcpc: { 'network.interface': '...' },
  'pon poff pppoe-start pppoe-stop pppoeconf wvdial': { 'network.interface': '...' },
  mmcli: { 'network.interface': '-d|--disable|-r|--reset|--factory-reset|--simple-connect|--simple-disconnect' },
  uci: { 'system-config.setting': 'set|add|add_list|del_list|delete|commit|import|rename' },

  iw: { 'network.interface': '... set|del|connect|disconnect|join|leave, ... interface add' },
  iwconfig: { 'network.interface': '* *' },
  iwctl: {
    'network.interface': `station * connect|connect-hidden|disconnect, known-networks * forget,
      device|adapter * set-property, ap * start|stop`,
  },
  wpa_cli: {
    'network.interface': `disconnect|reconfigure|reassociate|terminate|add_network,
      remove_network|set_network|select_network|enable_network|disable_network|save_config`,
  },
  'wpa_supplicant hostapd create_ap wifi-menu': { 'network.interface': '*, $ !-*' },
  hostapd_cli: { 'network.interface': 'deauthenticate|disassociate|disable|set' },
  rfkill: { 'network.interface': 'block|toggle' },
  'airmon-ng': { 'network.interface': 'start|stop', 'process.kill-by-name': 'check kill' },
  'aireplay-ng mdk3 mdk4 arpspoof dnsspoof macof': { 'network.interface': '* !-9|--test' },
  airport: { 'network.interface': '-z|--disassociate' },

  'wg-quick awg-quick': { 'network.interface': 'up|down' },
  wg: {
    'network.interface': 'set|setconf|addconf|syncconf',
    'credentials.secret-store': 'showconf, show * private-key|preshared-keys|dump',
  },
  openvpn: { 'network.interface': '--config|--remote|--dev|--mktun|--rmtun, *.ovpn|*.conf' },
  openvpn3: { 'network.interface': 'session-start, session-manage --disconnect|--restart, config-remove' },
  'openconnect openfortivpn vpnc vpnc-disconnect sshuttle': { 'network.interface': '...' },
  'ipsec strongswan': { 'network.interface': 'up|down|stop|restart|route|unroute' },
  swanctl: { 'network.interface': '-i|--initiate|-t|--terminate' },
  [`nordvpn mullvad protonvpn protonvpn-cli expressvpn piactl windscribe ivpn warp-cli mozillavpn cyberghostvpn
    adguardvpn-cli`]: {
    'network.interface': 'connect|c|disconnect|d|reconnect, set killswitch|dns|firewall, lockdown-mode|dns|lan set',
  },

  resolvectl: {
    'network.interface': 'dns|domain|default-route|llmnr|mdns|dnssec|dnsovertls|nta * *, revert',
    complete: true,
  },
  'systemd-resolve': { 'network.interface': '--set-*|--revert', complete: true },
  resolvconf: { 'network.interface': '-a|-d|--disable-updates' },
  'hostess hostctl': { 'network.interface': 'add|del|rm|remove|replace|on|off|enable|disable|toggle|restore' },
  pihole: {
    'network.interface': 'disable',
    'service.restart': 'restartdns',
    'data.logs': 'flush, -f',
    'system-config.remove-package': 'uninstall',
    'privilege.accounts': 'setpassword',
  },
  'unbound-control': {
    'service.stop': 'stop',
    'network.interface': 'local_*|forward_add|forward_remove|stub_add|stub_remove|set_option',
    complete: true,
  },
  birdc: { 'network.interface': 'disable|restart|down|configure' },
  vtysh: { 'network.interface': '-c=conf*|clear*, -f|-b' },

  'ifmetric nameif ifrename iwpriv': { 'network.interface': '* *' },
  'ipmaddr iptunnel': { 'network.interface': 'add|del|change' },
  batctl: { 'network.interface': 'if|interface add|del|create|destroy' },
  'ovs-appctl': { 'service.stop': 'exit' },
  'nextdns dnscrypt-proxy ctrld': { 'network.interface': 'install|uninstall|activate|deactivate|start|stop, -service' },
  'anonsurf torctl kalitorify nipe.pl': { 'network.interface': 'start|stop|restart, -t|--tor|-c|--clearnet' },
};
