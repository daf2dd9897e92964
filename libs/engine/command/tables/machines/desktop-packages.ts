/** The package managers of macOS, Windows, the BSDs and other Unix systems. */
import type { Table } from '../row.js';

export const desktopPackages: Table = {
  brew: {
    'system-config.remove-package':
      'uninstall|remove|rm|autoremove, cask uninstall|zap|rm, bundle cleanup -f|--force, bundle --cleanup',
    except: 'autoremove -n',
  },
  port: {
    'system-config.remove-package': 'uninstall|deactivate|reclaim',
    'service.stop': 'unload',
    except: '-y',
    complete: true,
  },
  fink: { 'system-config.remove-package': 'remove|purge' },
  mas: { 'system-config.remove-package': 'uninstall', complete: true },
  pkgutil: { 'system-config.remove-package': '--forget|--unlink|-r|--remove' },
  softwareupdate: { 'system-config.setting': '-i|--install|--ignore|--set-catalog, --schedule=off' },

  winget: {
    'system-config.remove-package': 'uninstall|remove|rm',
    'system-config.trust': 'source add|remove|rm|reset',
    complete: true,
    windows: true,
  },
  'choco chocolatey': {
    'system-config.remove-package': 'uninstall',
    'system-config.trust': 'source|sources add|remove|disable|enable',
    'publish.package': 'push',
    except: '--noop',
    complete: true,
    windows: true,
  },
  cuninst: { 'system-config.remove-package': '*' },
  scoop: {
    'system-config.remove-package': 'uninstall',
    'system-config.trust': 'bucket add|rm',
    complete: true,
    windows: true,
  },
  msiexec: { 'system-config.remove-package': '/x|/x{*|/uninstall|-x|-uninstall', windows: true },
  wusa: { 'system-config.remove-package': '/uninstall', windows: true },
  dism: {
    'system-config.remove-package': '/remove-*|/disable-feature|/resetbase',
    'disk.change': '/apply-image|/apply-ffu',
    'system-config.setting': '/set-*|/add-driver|/revertpendingactions|/initiate-osuninstall',
    windows: true,
  },
  [`remove-appxpackage remove-appxprovisionedpackage uninstall-package uninstall-windowsfeature remove-windowsfeature
    disable-windowsoptionalfeature remove-windowscapability remove-windowspackage remove-windowsdriver
    uninstall-wingetpackage`]: { 'system-config.remove-package': '...', windows: true },
  'register-psrepository unregister-psrepository set-psrepository register-packagesource unregister-packagesource': {
    'system-config.trust': '...',
    windows: true,
  },

  'pkg pkg-static': {
    'system-config.remove-package': 'delete|remove|uninstall|rm|autoremove',
    'system-config.trust': 'set-publisher|unset-publisher',
    except: '-n',
    complete: true,
  },
  'pkg_delete pkg_deinstall pkg_rmleaves': { 'system-config.remove-package': '!-n' },
  pkgin: { 'system-config.remove-package': 'remove|rm|autoremove|ar', complete: true },
  portmaster: { 'system-config.remove-package': '-e|-s', complete: true },
  'freebsd-update': { 'system-config.setting': '... install|upgrade|rollback' },
  sysupgrade: { 'system-config.boot': '!-l|--list-backup|-b|--create-backup|-T|--test' },
  syspatch: { 'system-config.setting': '!-c|-l' },
  installp: { 'system-config.remove-package': '-u|-r' },
  swremove: { 'system-config.remove-package': '!-p' },
};
