/** Desktop and developer tools whose remove, delete, reset or kill touches nothing that would be missed. */
import type { Table } from '../row.js';

export const harmlessVerbs: Table = {
  // Windows, panes, notifications and the clipboard
  [`wmctrl xdotool ydotool yabai aerospace komorebic herbstclient riverctl niri qtile awesome-client kitty kitten
    wezterm polybar-msg eww dunstctl makoctl swaync-client swww xrandr autorandr xset xsetroot xinput xmodmap setxkbmap
    xprop xrdb xsel xclip wl-copy copyq cliphist clipcatctl dockutil sketchybar conky`]: { complete: true },
  // A user's own preferences, themes and extensions
  [`gsettings xfconf-query kwriteconfig5 kwriteconfig6 gnome-extensions kpackagetool5 kpackagetool6 xdg-mime
    xdg-settings xdg-desktop-menu xdg-desktop-icon xdg-icon-resource duti spicetify wal ibus fcitx5-remote stow xstow
    hyprpm`]: {
    complete: true,
  },
  [`codium code-server subl zed doom ya fisher omf omz zinit zplug antigen antidote
  sheldon zimfw bash-it oh-my-posh starship tmuxinator tmuxp smug abduco dtach`]: { complete: true },
  // Sound, playback and paired devices
  [`pactl pacmd pamixer amixer wpctl pw-cli pw-link pulseaudio playerctl mpc cmus-remote mocp brightnessctl
  bluetoothctl blueutil`]: { complete: true },
  // Caches and indexes that are rebuilt on demand
  [`fc-cache updatedb mandb ldconfig tldr tealdeer zoxide autojump fasd z nscd sss_cache dscacheutil qlmanage
  atsutil balooctl balooctl6 tracker3 recollindex watchman purge sync`]: { complete: true },
  // Editing a document or its metadata
  [`pdftk qpdf pdfcpu cpdf mutool mkvpropedit metaflac id3v2 mid3v2 eyed3 kid3-cli exiv2 mogrify magick gifsicle
  patchelf objcopy strip install_name_tool chrpath dasel xmlstarlet mlr crudini plutil plistbuddy`]: { complete: true },
  // Tickets and keys that are only held in memory
  'kdestroy klist gpgconf gpg-connect-agent keychain': { complete: true },
};
