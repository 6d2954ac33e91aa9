"""The one table of commands, and the menus, palette and shortcut sheet made from it."""
