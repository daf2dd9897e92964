/** Boot loaders, the kernel and its modules, firmware and installers of operating systems. */
import type { Table } from '../row.js';

export const boot: Table = {
  [`grub-install grub2-install update-grub update-grub2 grub-set-default grub2-set-default grub-reboot grub2-reboot
  grub-bios-setup grub2-setpassword grub2-set-bootflag update-bootloader refind-install refind-mkdefault
  syslinux extlinux syslinux-install_update limine-install installboot boot0cfg zipl boot-repair ms-sys install-mbr`]: {
    'system-config.boot': '...',
  },
  'grub-mkconfig grub2-mkconfig': { 'system-config.boot': '-o|--output' },
  'grub-editenv grub2-editenv': { 'system-config.boot': '... set|unset|create' },
  grubby: { 'system-config.boot': '--set-default*|--update-kernel|--add-kernel|--remove-kernel' },
  lilo: { 'system-config.boot': '!-q|-t|-V|-I|-T' },
  limine: { 'system-config.boot': 'bios-install|enroll-config' },
  'bootctl bootupctl sdbootutil clr-boot-manager': {
    'system-config.boot':
      'install|update|remove|set-*|unlink|cleanup|random-seed|add-kernel|remove-kernel, reboot-to-firmware *',
  },
  efibootmgr: {
    'system-config.boot': `-c|--create|-B|--delete-*|-o|--bootorder|-O|-n|--bootnext,
      -N|-a|--active|-A|--inactive|-t|--timeout|-T|-D|--remove-dups`,
  },
  efivar: { 'system-config.boot': '-w|--write|-a|--append|-i|--import' },
  kernelstub: { 'system-config.boot': '!-p|--print-config|-c' },
  'proxmox-boot-tool': { 'system-config.boot': 'format|init|reinit|refresh|clean, kernel add|remove|pin|unpin' },
  'bectl beadm': { 'system-config.boot': 'activate|destroy|rename' },
  'nextboot fw_setenv bootlist': { 'system-config.boot': '*, -D' },
  'plymouth-set-default-theme': { 'system-config.boot': '*, -R|--rebuild-initrd' },

  'update-initramfs': { 'system-config.boot': '-u|-c|-d' },
  mkinitcpio: { 'system-config.boot': '-p|--preset|-P|--allpresets|-g|--generate|-U|--uki' },
  dracut: { 'system-config.boot': '!--list-modules|--print-cmdline|--show-modules' },
  'mkinitrd mkinitfs genkernel installkernel flash-kernel': { 'system-config.boot': '...' },
  'kernel-install': { 'system-config.boot': 'add|add-all|remove' },
  kexec: { 'system-config.boot': '-l|--load|-p|--load-panic|-u|--unload' },
  'kpatch canonical-livepatch kdumpctl': {
    'system-config.boot': 'load|unload|install|uninstall|enable|disable|reset-crashkernel',
  },
  mainline: { 'system-config.boot': 'install*|uninstall*, --install*|--uninstall*' },
  modprobe: {
    'system-config.setting': '*',
    except: '-n|-c|--show|--show-*|--showconfig|-D|-R|--resolve-alias|--dump-modversions',
  },
  'kldload kldunload modload modunload kextload kextunload': { 'system-config.setting': '*' },
  dkms: { 'system-config.boot': 'install|autoinstall|remove|uninstall' },
  sysctl: { 'system-config.setting': '-p|--load|--system|-w|--write|-f' },
  kenv: { 'system-config.setting': '*=*, -u' },
  driverctl: { 'system-config.setting': 'set-override|unset-override' },
  'ubuntu-drivers': { 'system-config.boot': 'install|autoinstall' },
  'prime-select': { 'system-config.setting': 'intel|nvidia|on-demand' },
  'envycontrol optimus-manager supergfxctl': { 'system-config.setting': '-s|--switch|--reset|-m|--mode' },
  bpftool: {
    'system-config.setting': 'prog load|loadall|attach|detach, map update|delete, net|cgroup|link attach|detach',
  },
  setpci: { 'system-config.setting': '... *=* !-D' },
  wrmsr: { 'system-config.setting': '*' },
  'devmem devmem2': { 'system-config.setting': '* * *' },

  'fwupdmgr fwupdtool dfu-tool': {
    'system-config.boot': `update|upgrade|install|install-blob|local-install|downgrade,
      reinstall|switch-branch|activate|unlock|set-bios-setting|write`,
    'system-config.trust': 'enable-remote|disable-remote|modify-remote',
  },
  flashrom: { 'system-config.boot': '-w|--write|-E|--erase|--wp-enable|--wp-disable' },
  'rpi-update': { 'system-config.boot': '...' },
  'rpi-eeprom-update rpi-eeprom-config': { 'system-config.boot': '-a|-f|-r|--apply|-e|--edit' },
  'raspi-config armbian-config': { 'system-config.setting': 'nonint do_*, --expand-rootfs' },
  nvramtool: { 'system-config.boot': '-w|-p|-i|-B' },
  'mlxfwmanager mstflint flint': { 'system-config.boot': 'burn|b, -u|--update' },
  'mlxconfig mstconfig': { 'system-config.boot': 'set|s|reset|r' },

  [`archinstall nixos-install calamares ubiquity bsdinstall setup-alpine setup-disk void-installer
  armbian-install nand-sata-install startosinstall firstboot jffs2reset`]: { 'disk.change': '...' },
  'coreos-installer': { 'disk.change': 'install' },
  'flatcar-install pacstrap basestrap disko-install': { 'disk.change': '*' },
  disko: { 'disk.partition': '-m|--mode=*destroy*|*format*|disko|zap_create_mount' },

  'rpi-otp-private-key': { 'system-config.boot': '-w', 'credentials.secret-store': '!-c' },
  'u-boot-install u-boot-update update-extlinux reinstall-kernels sdboot-manage': { 'system-config.boot': '...' },
  'akmods module-assistant m-a': { 'system-config.boot': 'install|auto-install|a-i, --force' },
  'nvidia-uninstall amdgpu-uninstall': { 'system-config.remove-package': '...' },
  'nvidia-installer amdgpu-install': { 'system-config.boot': '...' },
};
