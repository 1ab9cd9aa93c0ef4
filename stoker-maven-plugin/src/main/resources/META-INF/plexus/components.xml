<?xml version="1.0" encoding="UTF-8"?>
<!-- Not @Named: older Maven releases cannot scan Java 17 class files for it, and skip them silently. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>stoker</role-hint>
      <implementation>dev.stoker.maven.StokerLifecycleParticipant</implementation>
    </component>
  </components>
</component-set>
