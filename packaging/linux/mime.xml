<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wordcue">
    <comment>Wordcue project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="wordcue"/>
    <glob pattern="*.wordcue"/>
  </mime-type>
</mime-info>
