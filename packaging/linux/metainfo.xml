<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.wordcue.Wordcue</id>
  <name>Wordcue</name>
  <summary>Turn speech into timed words and subtitles, offline</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      Wordcue turns a recording, a video or the microphone into a transcript with word times, and
      into subtitles that follow a style's rules. Speech is recognised on this computer, with or
      without a graphics card.
    </p>
  </description>
  <launchable type="desktop-id">wordcue.desktop</launchable>
  <provides>
    <binary>wordcue</binary>
    <mediatype>application/x-wordcue</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
