#!/bin/sh
# Adds VOD Lab to this user's application menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
# A desktop entry unescapes its Exec line twice: once as a value, then as a quoted argument.
program=$(printf '%s' "$here/VOD Lab" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$menu"
cat > "$menu/vod-lab.desktop" <<ENTRY
[Desktop Entry]
Type=Application
Name=VOD Lab
Comment=Watch social norms emerge in the Volunteer's Dilemma
Exec="$program" %F
Icon=$here/icon.png
Terminal=false
Categories=Education;
StartupWMClass=VOD Lab
ENTRY
echo "Added $menu/vod-lab.desktop"
