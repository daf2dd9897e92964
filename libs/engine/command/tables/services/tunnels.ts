/** Programs that let the internet reach a port or a terminal of this machine. */
import type { Table } from '../row.js';

export const tunnels: Table = {
  ngrok: {
    'network.tunnel': 'http|tcp|tls|start, service start|install',
    'access.token': 'api api-keys|credentials create|delete',
  },
  cloudflared: {
    'network.tunnel': 'tunnel run, [tunnel] $ --url|--hello-world, service install',
    'infrastructure.cloud-delete': 'tunnel delete',
    'infrastructure.change': 'tunnel route dns|lb',
    'credentials.print-secret': 'tunnel|access token',
    except: 'access tcp|ssh|rdp|smb',
    complete: true,
  },
  'lt localtunnel tunnelmole tmole pagekite pagekite.py tunnelto frpc rathole pinggy tmate sshx tty-share teleconsole ultrahook':
    {
      'network.tunnel': '... !-V',
      except: 'verify|status|ls|list*|kill-*, --genkey',
    },
  'bore loophole zrok expose inlets inlets-pro jprq loclx localxpose portr untun upterm telebit piko': {
    'network.tunnel': 'local|http|https|tcp|path|webdav|share|client|tunnel|host',
  },
  chisel: { 'network.tunnel': 'client ... R:*, server --reverse' },
  devtunnel: { 'network.tunnel': 'host', 'publish.make-public': '--allow-anonymous|--anonymous' },
  'code code-insiders cursor': { 'network.tunnel': 'tunnel $, tunnel service install', complete: true },
  'ssh autossh': { 'network.tunnel': '-R=*:*' },
};
