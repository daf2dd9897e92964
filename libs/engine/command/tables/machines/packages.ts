/** The package managers of Linux distributions. Installing, upgrading and cleaning a download cache are allowed. */
import type { Table } from '../row.js';

export const packages: Table = {
  // Debian
  'apt apt-get aptitude apt-fast nala wajig cupt apt-rpm': {
    'system-config.remove-package': `remove|purge|autoremove|auto-remove|autopurge|erase,
      remove-orphans|purge-orphans|purge-removed, --autoremove|--auto-remove, history undo|rollback`,
    'system-config.trust':
      'edit-sources|modernize-sources|addrepo, --allow-unauthenticated|--allow-insecure-repositories',
    'system-config.setting': 'dist-upgrade|full-upgrade',
    'data.logs': 'history clear',
    except: '-[s]|--simulate|--just-print|--no-act|--recon|--assume-no',
    complete: true,
  },
  dpkg: {
    'system-config.remove-package': '-r|-P|--remove|--purge, --clear-selections|--set-selections',
    'system-config.setting': '--remove-architecture',
    except: '--no-act|--simulate',
  },
  'dpkg-divert dpkg-statoverride': { 'system-config.setting': '--add|--remove|--rename' },
  'dpkg-reconfigure': { 'system-config.setting': '*' },
  'apt-key': { 'system-config.trust': 'add|del|adv|update|net-update' },
  'add-apt-repository apt-add-repository ppa-purge': { 'system-config.trust': '* !--list|-L' },
  extrepo: { 'system-config.trust': 'enable|disable' },
  'deb-get pacstall': {
    'system-config.remove-package': 'remove|purge, -R|--remove',
    'system-config.trust': '-A|--add-repo|--remove-repo',
    complete: true,
  },
  'tasksel debfoster aptdcon': { 'system-config.remove-package': 'remove, --remove|--purge|--force' },
  'do-release-upgrade': { 'system-config.setting': '!-c|--check-dist-upgrade-only' },
  'pro ua ubuntu-advantage': { 'system-config.trust': 'attach|detach|disable' },
  unminimize: { 'system-config.setting': '...' },
  'computer-janitor purge-old-kernels localepurge': { 'system-config.remove-package': '...' },

  // Red Hat and SUSE
  'dnf dnf4 dnf5 dnf-3 yum microdnf tdnf': {
    'system-config.remove-package': `remove|remove-*|rm|erase|autoremove|autoremove-*|swap|groupremove|grouperase,
      group|groups|module|environment remove|erase, history undo|rollback, --allowerasing`,
    'system-config.trust': `config-manager addrepo|setopt|unsetopt|setvar|unsetvar, copr enable|disable|remove,
      config-manager --add-repo|--set-enabled|--set-disabled|--enable|--disable|--save, --nogpgcheck|--no-gpgchecks`,
    'system-config.setting':
      'system-upgrade|offline-upgrade|offline-distrosync|offline reboot|upgrade, distro-sync|distrosync|downgrade',
    except: '--assumeno',
    complete: true,
  },
  'yum-config-manager dnf-config-manager': {
    'system-config.trust': '--add-repo|--enable|--disable|--set-enabled|--set-disabled|--save',
  },
  'package-cleanup': { 'system-config.remove-package': '--oldkernels|--cleandupes' },
  'rpm rpmkeys': {
    'system-config.remove-package': '-e|--erase',
    'system-config.trust': '--import|--delete',
    except: '--test, -q|--query',
  },
  rpmconf: { 'system-config.setting': '-a|--all|-c|--clean', except: '-t|--test' },
  'rpm-ostree': {
    'system-config.remove-package': 'uninstall|remove|reset, override remove|replace|reset',
    'system-config.boot': `rebase|rollback|deploy|cleanup, kargs --append*|--delete*|--replace|--editor,
      initramfs --enable|--disable, --reboot`,
  },
  ostree: {
    'system-config.boot': 'admin deploy|undeploy|switch|unlock|cleanup|set-default',
    'system-config.trust': 'remote add|delete|gpg-import',
  },
  bootc: { 'system-config.boot': 'switch|rollback|install|edit, upgrade|update --apply' },
  'subscription-manager': { 'system-config.trust': 'register|unregister|remove|clean, repos --enable|--disable' },
  'leapp convert2rhel': { 'system-config.setting': 'upgrade|convert, -y' },
  zypper: {
    'system-config.remove-package': 'remove|rm|purge-kernels|removeptf',
    'system-config.trust': `addrepo|ar|removerepo|rr|modifyrepo|mr|renamerepo,
      nr|addservice|as|removeservice|rs|modifyservice|ms, addkey|removekey, --no-gpg-checks`,
    'system-config.setting': 'dist-upgrade|dup|migration',
    except: '-D',
    complete: true,
  },
  'transactional-update': {
    'system-config.remove-package': 'pkg remove|rm',
    'system-config.boot': 'rollback|dup|bootloader|initrd|grub.cfg|reboot|cleanup',
  },
  suseconnect: { 'system-config.trust': '-d|--de-register|--cleanup|-r|--regcode' },
  urpme: { 'system-config.remove-package': '!--test' },
  'urpmi.addmedia urpmi.removemedia': { 'system-config.trust': '...' },

  // Arch
  'pacman powerpill yay paru pikaur trizen aurman pacaur yaourt aura pakku bauerbill dkp-pacman': {
    'system-config.remove-package':
      '-R*|--remove, -Yc*, -Y|--yay -c|--clean, -[c] $ !-S*|-Q*|-P*|-G*|--sync|--query, -Oj|--abandon',
    'system-config.setting': '--overwrite',
    except: '-R* -p|--print',
    complete: true,
  },
  'pacman-key': {
    'system-config.trust':
      '-a|--add|-d|--delete|-r|--recv-keys|--lsign-key|--edit-key|--import|--import-trustdb|--populate|--init',
  },
  'pacman-mirrors': {
    'system-config.trust': '-f|--fasttrack|-c|--country|-i|--interactive|-S|--set-branch|--geoip|--continent',
  },
  pamac: { 'system-config.remove-package': 'remove', except: '-d', complete: true },
  pacremove: { 'system-config.remove-package': '*' },
  'paccache repo-remove apt-mark apt-cache': { complete: true },
  'mhwd mhwd-kernel': { 'system-config.boot': '-i|--install|-r|--remove|-a|--auto' },
  'archlinux-java': { 'system-config.setting': 'set|unset|fix' },

  // Gentoo
  emerge: {
    'system-config.remove-package': '-c|-C|-P|--depclean|--unmerge|--prune|--rage-clean|--clean',
    except: '-p|--pretend',
    complete: true,
  },
  eselect: {
    'system-config.trust': 'repository add|enable|disable|remove',
    'system-config.setting': '* set|enable|disable|unset',
  },
  layman: { 'system-config.trust': '-a|--add|-d|--delete' },
  qmerge: { 'system-config.remove-package': '-U|--unmerge' },
  ebuild: { 'system-config.remove-package': '* ... unmerge', complete: true },
  'eclean-kernel': { 'system-config.boot': '!-p|--pretend|-l|--list-kernels' },
  'eclean eclean-dist eclean-pkg': { complete: true },
  'etc-update dispatch-conf': { 'system-config.setting': '...' },
  cave: { 'system-config.remove-package': 'uninstall|purge -x|--execute', complete: true },

  // Other distributions
  apk: {
    'system-config.remove-package': 'del',
    'system-config.trust': '--allow-untrusted',
    except: '-s|--simulate',
    complete: true,
  },
  'xbps-remove': { 'system-config.remove-package': '*, -o|--remove-orphans', except: '-n' },
  'xbps-alternatives': { 'system-config.setting': '-s|--set' },
  vkpurge: { 'system-config.boot': 'rm' },
  'opkg ipkg': { 'system-config.remove-package': 'remove', except: '--noaction' },
  'opkg-key': { 'system-config.trust': 'add|remove' },
  'eopkg pisi moss': {
    'system-config.remove-package':
      'remove|rm|remove-orphans|rmo|autoremove|rmf, history -t|--takeback, state prune|remove',
    'system-config.trust': 'add-repo|ar|remove-repo|rr|enable-repo|disable-repo, repo add|remove',
    complete: true,
  },
  swupd: {
    'system-config.remove-package': 'bundle-remove, 3rd-party remove|bundle-remove',
    'system-config.trust': '3rd-party add, mirror --set',
    'system-config.setting': 'repair|os-install',
    complete: true,
  },
  slackpkg: { 'system-config.remove-package': 'remove|clean-system' },
  'removepkg pkgrm sboremove dispel': { 'system-config.remove-package': '* !-warn|--warn|-copy|--copy' },
  'slapt-get': {
    'system-config.remove-package': '--remove|--remove-obsolete',
    'system-config.setting': '--dist-upgrade',
  },
  'prt-get tazpkg kiss cards equo pkcon pkgcli pkgctl lure apx lpkg pkgman': {
    'system-config.remove-package': 'remove|rm|uninstall|purge|autoremove',
    'system-config.trust': 'repo-enable|repo-disable|addrepo|removerepo|add-repo|drop-repo',
  },
  abroot: { 'system-config.remove-package': 'pkg remove', 'system-config.boot': 'rollback, kargs edit' },
  'steamos-readonly': { 'system-config.setting': 'disable' },
  'termux-change-repo': { 'system-config.trust': '...' },

  // Across distributions
  'nix-env': {
    'system-config.remove-package': '-e|--uninstall|--delete-generations|--remove-all',
    'system-config.setting': '--rollback|--switch-generation',
  },
  'nix-collect-garbage': { 'system-config.remove-package': '-d|--delete-old|--delete-older-than', complete: true },
  'nix-store': { 'system-config.remove-package': '--delete', complete: true },
  'nix-channel': { 'system-config.trust': '--add|--remove' },
  nix: { 'system-config.remove-package': 'profile remove|wipe-history, store delete' },
  'nixos-rebuild darwin-rebuild': { 'system-config.setting': 'switch|boot|test|activate, --rollback' },
  nh: {
    'system-config.setting': 'os|darwin switch|boot|test|rollback',
    'system-config.remove-package': 'clean !-n|--dry',
  },
  'home-manager': { 'system-config.remove-package': 'uninstall|expire-generations|remove-generations' },
  guix: {
    'system-config.remove-package':
      'remove, package|gc -r|--remove|-d|--delete-generations|-D|--delete, system|home delete-generations',
    'system-config.setting': 'system reconfigure|init|roll-back|switch-generation',
    'system-config.trust': 'archive --authorize',
    complete: true,
  },
  snap: {
    'system-config.remove-package': 'remove',
    'data.backup': 'forget',
    'data.overwrite': 'restore',
    'system-config.setting': 'revert, set|unset system|core',
    'system-config.trust': 'ack, install --dangerous',
  },
  flatpak: {
    'system-config.remove-package': 'uninstall|remove',
    'system-config.trust': 'remote-add|remote-delete|remote-modify',
    'process.kill-by-name': 'kill',
    except: 'uninstall|remove --unused',
    complete: true,
  },
  // Android's activity manager is called `am` too.
  'appman am': { 'system-config.remove-package': '-r|-R', except: 'force-stop|kill|start|broadcast|instrument' },

  // Front ends to whichever package manager the system has
  'upt pacapt sysget mpm pmm rhino-pkg soar': { 'system-config.remove-package': 'remove|uninstall|autoremove, -R*' },
  'apt-clone': { 'system-config.remove-package': 'restore|restore-new-distro' },
  synaptic: { 'system-config.remove-package': '--set-selections|--non-interactive' },
  mintupgrade: { 'system-config.setting': 'upgrade' },
  'debconf-set-selections': { 'system-config.setting': '!-c|--checkonly' },
};
