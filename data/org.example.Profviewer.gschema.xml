<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="profviewer">
  <schema id="org.example.Profviewer" path="/org/example/Profviewer/">
    <key name="memory-budget-mib" type="u">
      <range min="512" max="1048576"/>
      <default>1024</default>
      <summary>Memory budget</summary>
      <description>The memory that all open captures share, in MiB.</description>
    </key>
    <key name="disk-budget-mib" type="u">
      <range min="256" max="16777216"/>
      <default>16384</default>
      <summary>Disk budget</summary>
      <description>The disk space that each live capture may take before its oldest detail is let go, in MiB.</description>
    </key>
  </schema>
</schemalist>
