<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.stoker</groupId>
    <artifactId>stoker-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>stoker-maven-plugin</artifactId>
  <description>Attaches Stoker to the tests of a Maven build.</description>

  <dependencies>
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.9.9</version>
      <scope>provided</scope>
    </dependency>
    <!-- The plugin holds the jars of this module and of the agent, so a parallel build must have made them first. -->
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-spark</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>../stoker-agent/target</directory>
        <targetPath>dev/stoker/maven</targetPath>
        <includes>
          <include>stoker-agent-${project.version}.jar</include>
        </includes>
      </resource>
      <resource>
        <directory>../stoker-spark/target</directory>
        <targetPath>dev/stoker/maven</targetPath>
        <includes>
          <include>stoker-spark-${project.version}.jar</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
