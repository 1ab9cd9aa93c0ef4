<?xml version="1.0" encoding="UTF-8"?>
<!-- The plugin has no goal: a goal could not report after a failed test phase. -->
<plugin>
  <name>Stoker</name>
  <groupId>${project.groupId}</groupId>
  <artifactId>${project.artifactId}</artifactId>
  <version>${project.version}</version>
  <goalPrefix>stoker</goalPrefix>
  <mojos/>
</plugin>
