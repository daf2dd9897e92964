/** Phones, boards and the simulators that stand in for them. */
import type { Table } from '../row.js';

export const devices: Table = {
  adb: {
    'system-config.remove-package': 'uninstall',
    'system-config.boot': 'sideload|disable-verity|remount|reboot-bootloader',
    'service.remote-shutdown': 'reboot',
    'privilege.sudo': 'root',
    'data.overwrite': 'restore',
  },
  fastboot: {
    'system-config.boot': 'flash|flash:raw|flashall|update|flashing|oem|set_active, --set-active',
    'disk.format': 'erase|format|format:*|wipe-super|delete-logical-partition|resize-logical-partition, -w',
    except: 'flashing get_unlock_ability, oem device-info',
  },
  'heimdall odin4': { 'system-config.boot': 'flash, -a|-b' },
  'rkdeveloptool mtk edl': { 'system-config.boot': 'wl|wlx|ul|ef|w|wf|e|es|gpt' },
  // Android's own tools, which are mostly reached through `adb shell`.
  pm: {
    'system-config.remove-package': 'uninstall|disable|disable-user|hide|suspend',
    'data.delete': 'clear',
    'privilege.accounts': 'remove-user|create-user',
    'access.grant': 'grant|revoke|reset-permissions',
  },
  settings: { 'system-config.setting': 'put|delete|reset global|secure|system' },
  'setprop resetprop': { 'system-config.setting': '* *' },
  locksettings: { 'privilege.accounts': 'set-*|clear' },
  dpm: { 'privilege.accounts': 'set-*|remove-active-admin' },
  logcat: { 'data.logs': '-c|--clear' },
  twrp: { 'disk.format': 'wipe|format', 'system-config.boot': 'install|sideload', 'data.overwrite': 'restore' },
  magisk: { 'system-config.boot': '--remove-modules|--install-module' },
  'termux-reset': { 'data.delete': '...' },
  'termux-wifi-enable': { 'network.interface': '*' },
  idevicerestore: { 'system-config.boot': '!-n|--no-action' },
  idevicediagnostics: { 'service.remote-shutdown': 'restart|shutdown' },
  ideviceenterrecovery: { 'system-config.boot': '*' },
  ideviceinstaller: { 'system-config.remove-package': 'uninstall, -U|--uninstall' },
  idevicebackup2: { 'data.overwrite': 'restore', 'disk.encryption': 'encryption|changepw' },
  cfgutil: {
    'disk.format': 'erase|erase-content|restore|revive',
    'system-config.remove-package': 'remove-app|remove-profile',
  },
  simctl: { 'data.delete': 'erase|delete', except: 'delete unavailable', complete: true },
  xcrun: {
    'data.delete': 'simctl erase|delete',
    except:
      'simctl delete unavailable, simctl terminate|shutdown|uninstall|push|privacy|keychain|status_bar, devicectl device process',
  },
  avdmanager: { 'infrastructure.destroy': 'delete avd' },
  emulator: { 'data.delete': '-wipe-data' },

  'esptool esptool.py espflash': { 'disk.change': 'write_flash|write-flash|flash|write-bin|erase_*|erase-*' },
  'espefuse espefuse.py': { 'disk.change': 'burn_*|burn-*|write_protect_efuse|read_protect_efuse' },
  avrdude: { 'disk.change': '-e, -U=*:w:*', except: '-n' },
  'dfu-util': { 'disk.change': '-D|--download' },
  'dfu-programmer': { 'disk.change': '* erase|flash|flash-*' },
  'st-flash pyocd probe-rs picotool': { 'disk.change': 'write|erase|flash|load|download, otp set|load' },
  nrfjprog: { 'disk.change': '--program|--erase*|-e|--recover' },
  'minipro stm32flash bossac': { 'disk.change': '-w|--write|-E|-e|--erase' },
  gphoto2: { 'delete.matches': '-D|--delete-all-files|-d|--delete-file' },
  'mtp-format': { 'disk.format': '...' },
};
