<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rackcast-plan">
    <comment>Rackcast plan</comment>
    <sub-class-of type="application/json"/>
    <icon name="rackcast"/>
    <!-- Not *.json, or some desktops would take all JSON for plans. -->
    <glob pattern="*.rackcast.json"/>
    <glob pattern="*.rackcast"/>
    <magic priority="60">
      <match type="string" offset="0:256" value="&quot;rackcast-plan/"/>
    </magic>
  </mime-type>
</mime-info>
