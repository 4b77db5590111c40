#!/bin/sh
# Adds VOD Lab to this user's application menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data="${XDG_DATA_HOME:-$HOME/.local/share}"
menu="$data/applications"
# A desktop entry unescapes its Exec line twice: once as a value, then as a quoted argument.
program=$(printf '%s' "$here/VOD Lab" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$menu" "$data/mime/packages"
cat > "$menu/vod-lab.desktop" <<ENTRY
[Desktop Entry]
Type=Application
Name=VOD Lab
Comment=Watch social norms emerge in the Volunteer's Dilemma
Exec="$program" %F
Icon=$here/icon.png
Terminal=false
Categories=Education;
MimeType=application/x-vod-lab-study;
StartupWMClass=VOD Lab
ENTRY
cat > "$data/mime/packages/vod-lab.xml" <<TYPE
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vod-lab-study">
    <comment>VOD Lab study</comment>
    <glob pattern="*.vodlab"/>
  </mime-type>
</mime-info>
TYPE
# Without these two the menu entry still works, but a double click on a study does not.
update-mime-database "$data/mime" || true
update-desktop-database "$menu" || true
echo "Added $menu/vod-lab.desktop"
